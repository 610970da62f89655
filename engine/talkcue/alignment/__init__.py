"""Timing a script, or subtitles that have drifted, by the words that were heard."""
