"""Decoding, channel choice and speech windows."""
