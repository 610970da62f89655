"""Captions while the talk goes on."""
