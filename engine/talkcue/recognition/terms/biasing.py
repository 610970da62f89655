"""The graphs that steer the search: to the language's tokens, and towards a glossary or a script."""

import math
from collections.abc import Sequence

from talkcue.acoustic.parakeet.vocabulary import Vocabulary
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.search.graph import Graphs, Tokens, flatten, token_filter
from talkcue.search.phrase_graph import phrase_graph
from talkcue.text.normalise import canonical_form, capitalise

# In nats. A short term sounds like many ordinary words, so it earns less.
_BONUS_PER_LETTER, _MAX_BONUS = 0.8, 8.0
_SHORT_GLOSSARY = 20  # terms; in a longer one each is less likely to be said, and earns less
_LONG_GLOSSARY = 100
_MAX_TERMS_IN_NOTICE = 3


def graphs_for(
    vocabulary: Vocabulary,
    language: str,
    glossary: Sequence[str],
    job: Job,
    *,
    script: Sequence[str] = (),
    is_respelt_later: bool = False,
) -> Graphs:
    """Return the graphs to search with, and tell the user of glossary terms that the model cannot spell.

    `script` holds phrases that are known to be said. If the words are respelt later, a long glossary is left
    to that: here it would only crowd the beam.
    """
    term_spellings = {term: _spellings(vocabulary, term) for term in glossary}
    _report_unspellable([term for term in glossary if not term_spellings[term]], job)
    bonuses: dict[Tokens, float] = {}

    def favour(phrase: str, spellings: Sequence[Tokens], cost: float) -> None:
        bonus = min(_BONUS_PER_LETTER * sum(map(str.isalnum, phrase)), _MAX_BONUS) - cost
        if bonus > 0:
            bonuses.update(dict.fromkeys(spellings, bonus))

    if not (is_respelt_later and len(glossary) > _LONG_GLOSSARY):
        glossary_cost = math.log(max(len(glossary) / _SHORT_GLOSSARY, 1))
        for term in glossary:
            favour(term, term_spellings[term], glossary_cost)
    for phrase in script:
        favour(phrase, _spellings(vocabulary, phrase), 0.0)

    graphs = [token_filter(vocabulary.allowed(language))]
    if bonuses:
        graphs.append(phrase_graph(bonuses, vocabulary.continuations()))
    return flatten(graphs)


def _spellings(vocabulary: Vocabulary, text: str) -> list[Tokens]:
    """Return the tokens of the text as it is, and as it would start a sentence, where the model has them."""
    canonical = canonical_form(text)
    return list(filter(None, map(vocabulary.spell, dict.fromkeys([canonical, capitalise(canonical)]))))


def _report_unspellable(terms: Sequence[str], job: Job) -> None:
    if terms:
        named = ", ".join(terms[:_MAX_TERMS_IN_NOTICE])
        if len(terms) > _MAX_TERMS_IN_NOTICE:
            named += ", …"
        job.notice(_("The speech model cannot spell these glossary terms: {terms}").format(terms=named))
