"""Which recognised words may be wrong, and in what order they are worth checking."""
