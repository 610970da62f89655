"""N-gram language models: estimation, files, mixing, and adaptation to a topic."""
