"""Downloading models and preparing them for use."""
