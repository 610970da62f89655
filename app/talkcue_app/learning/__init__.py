"""The window in which Talkcue learns from finished projects."""
