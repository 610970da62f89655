import pytest

from talkcue.document.terms import Rendering
from talkcue.translate.constraints.term_match import find_terms, index_terms, missing_terms, terms_for


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("Tell us about an apple and a scar.", []),
        ("Apple's cars are in the US.", ["Apple", "car", "US"]),
        ("Two Car-Parks and C++.", ["car park", "C++"]),
        ("Small batteries, (a+b) and 北京大学.", ["battery", "(a+b)", "北京"]),
    ],
)
def test_terms_are_found_whole_in_any_inflection(sentence, found):
    terms = [(term, term) for term in ("Apple", "C++", "(a+b)")]
    terms += [(term, "x") for term in ("US", "car", "car park", "battery", "北京")]
    assert [use.term for use in find_terms(sentence, index_terms(terms), "en", "fr")] == found


@pytest.mark.parametrize(
    ("language", "term", "text", "honoured"),
    [
        ("fr", "cheval de trait", "Les chevaux de trait.", True),
        ("fr", "cœur", "Le coeur.", True),
        ("fr", "cellule", "Un réseau cellulaire.", False),
        ("de", "neuronales Netz", "Mit neuronalen Netzen.", True),
        ("ru", "книга", "Я читаю книгу.", True),
        ("zh", "电脑", "我的电脑坏了。", True),
    ],
)
def test_an_inflected_translation_counts(language, term, text, honoured):
    assert (
        not missing_terms(
            find_terms("A thing.", index_terms([("thing", term)]), "en", language), text, language
        )
    ) == honoured


def test_the_languages_own_rendering_wins():
    renderings = [
        Rendering("cloud", "nuage", "fr"),
        Rendering("cloud", "cloud"),
        Rendering("car", "Auto", "de"),
    ]
    assert terms_for(renderings, "fr") == (("cloud", "nuage"),)
