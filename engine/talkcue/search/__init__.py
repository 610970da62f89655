"""From acoustic scores to words with alternatives.

`decoder` runs a beam search (`token_passing`) under weighted graphs (`graph`, `phrase_graph`) and returns a
`lattice` of tokens. `confusion_network` turns that into words with posteriors (`word_tree`,
`pivot_alignment`, `consensus`). `forced_alignment` scores a text that is given.
"""
