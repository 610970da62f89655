"""Written language: sentences and their words."""
