"""Clients, whose settings and memories projects start from, and the counts that they are billed by."""
