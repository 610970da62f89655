"""The checks of what any translation says, a module for each kind of fault. `checks.py` runs them."""
