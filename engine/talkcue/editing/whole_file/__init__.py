"""Edits to every cue of a language at once, and the preview of what they change."""
