"""Translation models, checks on their output, and translation of a document."""
