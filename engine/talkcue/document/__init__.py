"""The document, its edits and its storage."""
