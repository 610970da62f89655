"""The operator's window for live captions, and what the audience sees."""
