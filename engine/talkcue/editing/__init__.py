"""What a person does to a document: edits as pure functions that return patches, undo, and review."""
