import re
import unicodedata

import pytest

from talkcue.text import dictionaries, spelling
from talkcue.text.spelling import open_speller


@pytest.fixture(autouse=True)
def _without_the_systems_dictionaries(monkeypatch):
    monkeypatch.setattr(dictionaries, "_system_folders", list)


def speller(language):
    """Return the language's speller, with its personal words read afresh."""
    spelling._load_speller.cache_clear()
    return open_speller(language)


def add_dictionary(folder, name, word, encoding="UTF-8", codec="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.aff").write_text(f"SET {encoding}\n")
    (folder / f"{name}.dic").write_text(f"1\n{word}\n", codec)


def flagged(speller, text, known=()):
    return [text[start:end] for start, end in speller.find_misspellings(text, known)]


def test_english():
    english = speller("en")
    text = "😀 The speaker's well-known NASA team doesn’t recieve 3D mail at www.exmple.org, 'definately'."
    assert flagged(english, text) == ["recieve", "definately"]
    assert "Receive" in english.suggestions("Recieve")[:2]
    assert english.suggestions("thre")[0] == "the"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_french(form):
    french = speller("fr")
    text = "Aujourd’hui, l'œuvre qu’il a créée va-t-elle jusqu'au cœur ? C'est tres bien, l’hopital."
    assert flagged(french, unicodedata.normalize(form, text)) == ["tres", "l’hopital"]
    assert "très" in french.suggestions("tres")[:3]
    assert "l’hôpital" in french.suggestions("l’hopital")[:3]


def test_the_glossary_and_the_personal_list_are_accepted():
    text = "Goeze parle d’anhydrobiotrope et de Zürbach."
    french = speller("fr")
    assert flagged(french, text, known=["Johann Goeze", "anhydrobiotrope"]) == ["Zürbach"]
    french.add("Zürbach")
    french.add("Goeze")
    assert flagged(french, text) == flagged(speller("fr"), text) == ["d’anhydrobiotrope"]


def test_a_language_has_no_speller_until_it_is_given_a_dictionary(home):
    assert open_speller("yo") is None
    add_dictionary(home / "config" / "spelling", "zu_ZA", "sawubôna", "ISO8859-1", "latin-1")
    assert flagged(open_speller("zu"), "Sawubôna mhlaba 世界") == ["mhlaba", "世界"]


def test_a_variant_has_its_own_dictionary_or_says_which_stands_in(home):
    words = {
        "pt_BR": "ônibus",
        "pt_PT": "autocarro",
        "sr_RS": "вода",
        "sr_Latn_RS": "voda",
        "de_DE": "Straße",
    }
    for name, word in words.items():
        add_dictionary(home / "config" / "spelling", name, word)
    assert flagged(open_speller("pt-BR"), "ônibus autocarro") == ["autocarro"]
    assert flagged(open_speller("pt-AO"), "ônibus autocarro") == ["ônibus"]
    assert flagged(open_speller("sr-Latn"), "voda вода") == ["вода"]
    assert not open_speller("pt-BR").notice and not open_speller("sr-Latn").notice
    swiss = open_speller("de-LI")
    assert flagged(swiss, "Straße Strasse") == ["Straße"] and swiss.suggestions("Straße") == ("Strasse",)
    assert "German" in open_speller("de-LU").notice


def test_a_variant_of_english_has_its_spelling_whatever_the_style():
    assert speller("en-GB").find_misspellings("color colour", (), "american") == ((0, 5),)


def test_an_added_word_counts_for_the_other_variants_at_once(home):
    british, american = open_speller("en-GB"), open_speller("en-US")
    assert flagged(american, "Zürbach") == ["Zürbach"]
    british.add("Zürbach")
    assert flagged(american, "Zürbach") == []


def test_german_compounds_capitals_and_abbreviations():
    german = speller("de")
    text = "Die Fischaufzucht, der Energiepreis, ca. drei Hühnchen usw. in der Arbeits- und Ruhezeit."
    assert flagged(german, text) == []
    assert flagged(german, "Der energiepreis steigt, die Zeitmaschiene usw") == [
        "energiepreis",
        "Zeitmaschiene",
        "usw",
    ]
    assert german.suggestions("Zeitmaschiene")[0] == "Zeitmaschine"
    assert flagged(speller("de-CH"), "Die Strasse, die Straße.") == ["Straße"]


SENTENCES = {  # the last word of each is misspelt
    "da": "Børnene læser bøger på bibliotekket",
    "en-AU": "Whilst travelling amongst neighbours we recieve",
    "es-MX": "Los niños están leyendo en la bibloteca",
    "it": "I bambini leggono dell’arte in bibloteca",
    "nl": "De kinderen lezen ideeën in de biblioteek",
    "pl": "Dzieci czytają książki w bibljotece",
    "pt": "O ônibus econômico e o autocarro económico chegarram",
    "pt-BR": "O ônibus é económico",
    "pt-PT": "O autocarro é econômico",
    "ro": "Copiii citesc cărți în bibliotteca",
    "ru": "Дети читают книги в библеотеке",
    "sv": "Barnen läser böcker på bibliotekket",
    "uk": "П’ять дітей читають книжки в бібліотеці щодння",
}


@pytest.mark.slow
@pytest.mark.parametrize("language", SENTENCES)
def test_each_dictionary_that_comes_with_talkcue(language):
    assert flagged(speller(language), SENTENCES[language]) == SENTENCES[language].split()[-1:]


@pytest.mark.slow
def test_portuguese_without_a_region_has_suggestions_from_both():
    assert "econômico" in speller("pt").suggestions("econômcio")[:3]
    assert "económico" in speller("pt").suggestions("económcio")[:3]


def test_the_users_dictionary_comes_before_the_systems_and_that_before_talkcues(tmp_path, monkeypatch):
    own, system = tmp_path / "Zoë Müller", tmp_path / "system"
    monkeypatch.setattr(dictionaries, "_system_folders", lambda: [system])
    add_dictionary(system, "de_DE", "zweitens")
    assert not dictionaries.open_dictionary("de", own).contains("erstens")
    add_dictionary(own, "de_DE", "erstens")
    assert dictionaries.open_dictionary("de", own).contains("erstens")


def test_an_encoding_that_python_knows_by_another_name(home):
    add_dictionary(home / "config" / "spelling", "bg_BG", "вода", "microsoft-cp1251", "cp1251")
    assert flagged(speller("bg"), "вода водда") == ["водда"]
    assert speller("bg").suggestions("водда") == ("вода",) and speller("bg").suggestions("世界") == ()


def test_every_dictionary_is_credited():
    credited = re.findall("^## (.+)", (dictionaries.BUNDLED_FOLDER / "CREDITS.md").read_text("utf-8"), re.M)
    assert set(credited) == {path.stem for path in dictionaries.BUNDLED_FOLDER.glob("*.zip")}
