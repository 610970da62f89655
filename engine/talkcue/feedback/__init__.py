"""Reviewing someone's work: comparing versions, deciding on changes, and reports of them."""
