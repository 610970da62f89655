"""N-gram language models: their text, estimation, files and interpolation, and the terms in a text."""
