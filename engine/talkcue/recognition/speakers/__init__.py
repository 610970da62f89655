"""Finds who speaks when, from the encoder's early layers. `finder.py` is the way in."""
