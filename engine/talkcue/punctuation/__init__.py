"""From bare words to cased, punctuated sentences."""
