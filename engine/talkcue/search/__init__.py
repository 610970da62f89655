"""Graphs, the beam search, lattices and confusion networks."""
