"""Recognising the names and terms of a glossary or of context files.

During the search, `biasing` favours the glossary. Afterwards, `spotting` finds words that sound like a term,
`rescoring` checks them against the audio, and `respelling` puts the term in.
`suggest` and `differences` offer such changes in a project that is recognised already.
"""
