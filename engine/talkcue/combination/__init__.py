"""Votes among other programs' transcripts."""
