"""Freezes Talkcue and wraps it for each system. `make_installer.py` sets up the environment for it."""
