import math

from talkcue.document.terms import ContextFile
from talkcue.lm.arpa import arpa_lines
from talkcue.lm.kneser_ney import estimate
from talkcue.lm.topic import adapt_to_topic, relevance
from talkcue.text.word_frequencies import word_frequencies

SLIDES = ContextFile("a.pdf", "Life Without Any Water\nThe tardigrade dries into a tun, wrote Goeze.")
OTHER = ContextFile("b.txt", "Interest rates rose again.\nBanks lend less money.")
FIRST_PASS = [text.split() for text in ("the tardigrade dries into a tun", "then the tardigrade waits")]


def test_a_context_weighs_by_how_well_it_fits():
    english = word_frequencies("en")
    near, far = (adapt_to_topic([file], FIRST_PASS, english).weights[-1] for file in (SLIDES, OTHER))
    assert near < 0.5 < far
    assert relevance([SLIDES], FIRST_PASS, english) > 1
    assert relevance([OTHER], FIRST_PASS, english) == 0


def test_a_ready_made_model_is_mixed_in():
    ready = ContextFile("a.arpa", "".join(arpa_lines(estimate(FIRST_PASS, 2))))
    topic = adapt_to_topic([ready], FIRST_PASS, word_frequencies("cs"))
    assert topic.model.score(("a", "tun")) > math.log10(0.3)
