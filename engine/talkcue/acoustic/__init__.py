"""Acoustic models, and the devices and precisions that they run in."""
