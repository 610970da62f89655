"""Talkcue's engine: recognition, translation and subtitles, with no user interface."""
