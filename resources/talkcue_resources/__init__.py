"""Data that ships with Talkcue: the model catalogue, rule profiles, icons and the sample talk."""
