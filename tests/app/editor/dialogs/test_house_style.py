from editor_talk import texts
from named_talk import named_talk
from talkcue.editing.translation.status import is_stale

SCRIPT = [("We analyzed the color of 25% of all mussels.", "Ja."), ("Nothing changes here.", "Nein.")]


def test_a_new_style_is_applied_throughout_with_the_speller_and_can_be_undone(person):
    person.open(named_talk(SCRIPT, target="lo"))
    spelling = person.project.spelling
    person.until(lambda: spelling.speller("en"))
    assert spelling.misspelt("en", "color colour Labour") == ((6, 12),)
    person.run("House style", lambda dialog: person.press("Down", "Tab", "Tab", "Up", "Return"))
    first = texts(person.document)[0]
    assert first.replace("\n", " ") == "We analysed the colour of 25 per cent of all mussels."
    assert max(map(len, first.splitlines())) <= 42
    assert not any(is_stale(person.document, "lo", key) for key in person.document.source_sentences)
    assert spelling.misspelt("en", "color colour Harbor") == ((0, 5),)
    assert spelling.suggestions("en", "color")[0] == "colour"
    person.press("Ctrl+Z")
    assert texts(person.document)[0] == SCRIPT[0][0]
