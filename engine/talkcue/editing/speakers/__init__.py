"""Edits to who speaks: a person's in `manual.py`, and the recogniser's in `found.py`."""
