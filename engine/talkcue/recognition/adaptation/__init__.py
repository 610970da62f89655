"""What was learnt from a person's corrected talks, and its use. The `learning` package makes it.

`model` says what an adaptation holds, `storage` reads and writes its file, and `links` finds a project's.
`recognition/corrector.py` applies it to recognised sentences.
"""
