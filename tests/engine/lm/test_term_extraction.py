from talkcue.document.terms import ContextFile
from talkcue.lm.arpa import arpa_lines
from talkcue.lm.kneser_ney import estimate
from talkcue.lm.term_extraction import extract_terms
from talkcue.text.word_frequencies import word_frequencies

SLIDES = ContextFile("a.pdf", "Life Without Any Water\nThe tardigrade dries into a tun, wrote Goeze.")
OTHER = ContextFile("b.txt", "Interest rates rose again.\nBanks lend less money.")


def test_rare_words_and_names_are_terms():
    assert extract_terms([SLIDES, OTHER], word_frequencies("en")) == ["tardigrade", "Goeze"]


def test_the_rare_words_of_an_ngram_model_are_terms():
    model = estimate([["the", "tardigrade", "dries", "out"]], 3)
    file = ContextFile("topic.ARPA", "".join(arpa_lines(model)))
    assert extract_terms([file], word_frequencies("en")) == ["tardigrade"]


def test_without_a_word_list_only_capitals_tell():
    assert extract_terms([SLIDES], word_frequencies("cs")) == ["Life", "Without", "Water", "Goeze"]
