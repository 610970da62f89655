"""The graphs that a recognition is searched with."""

import unicodedata
from collections.abc import Sequence

from talkcue.acoustic.vocabulary import Vocabulary
from talkcue.job import Job
from talkcue.search.graph import Graphs, flatten, only
from talkcue.search.phrases import phrase_graph

# In nats. A short term sounds like many ordinary words, so it earns less.
_BONUS_A_LETTER, _MOST_BONUS = 0.8, 8.0


def graphs_for(vocabulary: Vocabulary, language: str, glossary: Sequence[str], job: Job) -> Graphs:
    bonuses, unspellable = {}, []
    for term in glossary:
        plain = unicodedata.normalize("NFC", term).replace("’", "'")
        for form in {plain, plain[:1].upper() + plain[1:]}:
            if tokens := vocabulary.spell(form):
                bonuses[tokens] = min(_BONUS_A_LETTER * sum(map(str.isalnum, term)), _MOST_BONUS)
            elif form == plain:
                unspellable.append(term)
    if unspellable:
        more = f" and {len(unspellable) - 3} more" if len(unspellable) > 3 else ""
        job.notice(f"The speech model cannot spell these glossary terms: {', '.join(unspellable[:3])}{more}.")
    phrases = [phrase_graph(bonuses, vocabulary.continuations())] if bonuses else []
    return flatten([only(vocabulary.allowed(language)), *phrases])
