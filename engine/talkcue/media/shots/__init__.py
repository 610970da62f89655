"""Finds where a video cuts from one shot to the next. `detection.py` is the way in."""
