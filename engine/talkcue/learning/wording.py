"""Learns how a person's talks are worded, and which words they have changed into which."""

from collections import Counter
from collections.abc import Sequence

from talkcue.document.model import text_of
from talkcue.learning.passages import Passage, scored_words
from talkcue.lm.kneser_ney import estimate
from talkcue.recognition.adaptation.model import Wording
from talkcue.recognition.adaptation.rescoring import ORDER
from talkcue.text.diff import Matching, changed_blocks

_LONGEST_CHANGE = 3  # words, before it and after it


def learn_wording(texts: Sequence[str], passages: Sequence[Passage], language: str) -> Wording:
    """Return the n-grams of the texts, and the changes in the passages."""
    changes: Counter[tuple[str, str]] = Counter()
    for passage in passages:
        recognised = scored_words(text_of(passage.recognised), language)
        for block in changed_blocks(recognised, passage.said, Matching.FEWEST_EDITS):
            if block.old_length and max(block.old_length, block.new_length) <= _LONGEST_CHANGE:
                changes[" ".join(recognised[block.old]), " ".join(passage.said[block.new])] += 1
    return Wording(estimate((scored_words(text, language) for text in texts), ORDER), changes)
