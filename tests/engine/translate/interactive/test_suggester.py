import pytest

from talkcue.document.model import Settings
from talkcue.document.terms import Rendering
from talkcue.job import Job
from talkcue.translate.interactive import suggester as suggester_module
from talkcue.translate.interactive.suggester import suggester_for

HOTEL = "We built a floating hotel on the river."

pytestmark = pytest.mark.models


@pytest.fixture
def suggester(french, monkeypatch):
    monkeypatch.setattr(suggester_module, "_COMPLETION_S", 600)
    return suggester_for(french, Job())


@pytest.mark.parametrize(
    ("source", "typed", "more"),
    [
        (HOTEL, "Nous avons bâ", "ti un hôtel flottant"),
        (HOTEL, "On a construit ", "un hôtel"),
        (HOTEL, "Nous avons construit un hôtel flottant sur le fl", "euve."),
        ("My heart is broken.", "Mon c", "œur est brisé."),
        ("My heart is broken.", "Mon cœur e", "st brisé."),
        ("Are you well?", "Tu vas b", "ien\u00a0?"),
        ("- Are you well?\n- Yes, thanks.", "- Tu vas bien ? ", "- Oui, merci."),
        ("(Applause) Thank you.", "(App", "laudissements)"),
        ("THANK YOU ALL", "MER", "CI"),
    ],
)
def test_completion_goes_on_from_what_was_typed(suggester, source, typed, more):
    assert suggester.completion(source, typed)[0].startswith(more)


def test_nothing_follows_a_finished_sentence_or_an_endless_one(suggester):
    assert suggester.completion("Thank you.", "Merci.") == ("", True)
    assert suggester.completion("Thank you.", "merci " * 600)[0] == suggester.completion("♪", "♪")[0] == ""


def test_a_slow_machine_gives_fewer_whole_words(suggester, monkeypatch):
    whole = suggester.completion(HOTEL, "Nous")[0]
    monkeypatch.setattr(suggester_module, "_COMPLETION_S", 0)
    part, finished = suggester.completion(HOTEL, "Nous")
    assert part and whole.startswith(part + " ") and not finished


def test_alternatives_differ_and_keep_to_the_glossary(suggester):
    current = "Nous avons construit un hôtel flottant sur la rivière."
    found = suggester.other_translations(HOTEL, current, Settings(renderings=(Rendering("river", "fleuve"),)))
    assert len({current, *found}) == len(found) + 1 >= 3 and all("fleuve" in text for text in found)
    assert all("flott" in text for text in found)  # t5-small likes to drift into reviews of hotels


def test_another_word_rewrites_the_rest_until_it_rejoins_the_old_text(suggester):
    found = suggester.other_words(HOTEL, "Nous avons construit", " un hôtel flottant sur la rivière.")
    assert "Nous avons construit des hôtels flottants sur la rivière." in found
    assert not any(text.startswith("Nous avons construit un ") for text in found)
    found = suggester.other_words(HOTEL, "Nous avons", " construit un hôtel flottant sur la Loire.")
    assert "Nous avons bâti un hôtel flottant sur la Loire." in found


def test_a_slow_machine_finishes_a_word_of_many_tokens(suggester, monkeypatch):
    monkeypatch.setattr(suggester_module, "_COMPLETION_S", 0)
    source = "Tonight I want to show you the toughest animal in the world."
    assert suggester.completion(source, "Ce soir, je vais vous montrer")[0].split()[0] == "l'animal"


def test_no_alternative_leaves_out_half_of_the_sentence(suggester):
    found = suggester.other_translations(
        "It probably lives on your roof, and you have never seen it.", "", Settings()
    )
    assert len(found) >= 3 and all("toit" in text for text in found)
