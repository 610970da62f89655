"""Exporting a video with its subtitles."""
