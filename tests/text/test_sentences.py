from dataclasses import replace

import pytest

from talkcue.document.model import Cue, sentences_in
from talkcue.text.sentences import ends_sentence, with_sentences
from talkcue.text.words import words_from


def cues(*texts, apart_ms=0):
    step = 2000 + apart_ms
    return [Cue("en", k * step, k * step + 2000, words_from(text, "en")) for k, text in enumerate(texts)]


def sentences(cues):
    return [sentence.text for sentence in sentences_in(with_sentences(cues)).values()]


@pytest.mark.parametrize(
    ("word", "following", "language", "ends"),
    [
        ("home.", "Then", "en", True),
        ('home."', "Then", "en", True),
        ("home.", "iPhones", "en", True),
        ("Dr.", "Smith", "en", False),
        ("U.S.", "Army", "en", False),
        ("U.S.", "We", "en", True),
        ("F.", "Kennedy", "en", False),
        ('why?"', "she", "en", False),
        ("and...", "...then", "en", False),
        ("3.", "Oktober", "de", False),
        ("nager ? »", "Alors", "fr", True),
        ("好。", "他", "zh", True),
        ("مني؟", "لا", "ar", True),
    ],
)
def test_sentence_ends(word, following, language, ends):
    assert ends_sentence(word, following, language) is ends


def test_sentences_run_across_cues_but_not_across_speakers_or_labels():
    found = sentences(cues("We went", "home. Then", "(Loud\napplause)", "- what\n- nothing"))
    assert found == ["We went home.", "Then", "(Loud applause)", "- what", "- nothing"]


def test_captions_without_punctuation_end_at_pauses_and_before_they_grow_long():
    assert sentences(cues("we went", "home", apart_ms=4000)) == ["we went", "home"]
    assert max(map(len, sentences(cues(*["on and on and on it goes"] * 100)))) < 600


def test_ids_outlive_an_edit():
    first, second = with_sentences(cues("We went home", "and slept. It rained."))
    assert with_sentences([first, second]) == (first, second)
    stop = replace(first, words=(*first.words[:-1], replace(first.words[-1], text="home.")))
    capital = replace(second, words=(replace(second.words[0], text="And"), *second.words[1:]))
    ids = list(sentences_in(with_sentences([stop, capital])))
    assert len(ids) == 3
    assert (ids[0], ids[2]) == (first.words[0].sentence, second.words[-1].sentence)
