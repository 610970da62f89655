"""Settling names with the keyboard, at their stops and in the panel."""

from editor_talk import talk, texts
from named_talk import named_talk
from talkcue.review.stops import StopReason


def test_a_name_typed_at_its_stop_is_corrected_everywhere_and_undone_at_once(person):
    person.open(named_talk(target="lo"))
    person.press("F8")
    assert person.reviewer.stop.reason is StopReason.NAME
    person.type("Takhi")
    person.press("Return")
    assert texts(person.document)[2] == "Takhi's foal is a Takhi."
    assert texts(person.document, "lo")[0] == "Wir sahen das Takhi-Pferd."
    person.press("Ctrl+Z")
    assert texts(person.document)[2] == "Taki's foal is a Takki."


def test_the_panel_respells_the_ticked_places_and_adds_the_term(person):
    person.open(named_talk(target="lo"))
    panel = person.bench.names_panel
    person.press("Ctrl+Shift+E")
    assert [panel.names.topLevelItem(at).text(0) for at in (0, 1)] == ["Taki", "Burkina Faso"]
    person.press("Tab", "Down", "Space", "Tab")
    person.type("Takhi")
    person.press("Tab", "Space", "Return")
    assert texts(person.document)[:2] == ["We saw the Takhi horse.", "Two Takis ran to Burkina Faso."]
    assert person.document.settings.glossary == ("Takhi",)
    assert panel.spelling.text() == "Burkina Faso"
    person.press("Escape")
    assert panel.isHidden()


def test_a_correction_is_offered_once_at_the_other_places(person):
    person.open(talk("lo", gap=True))
    person.press("F8", "F8", "1")
    person.until(person.bench.offer_bar.isVisible)
    person.press("Ctrl+Shift+E")
    assert person.bench.names_panel.places.topLevelItem(0).text(1) == "[Bottle] guests allot of fish."
    person.press("Return")
    assert texts(person.document)[3] == "Botel guests allot of fish."
    assert person.reviewer.is_walking and not person.bench.offer_bar.isVisible()


def test_the_filter_narrows_the_walk_to_one_kind(person):
    person.open(talk("lo", gap=True))
    menu = person.bench.review_panel.filter_menu
    person.press("Ctrl+Shift+F8")
    next(action for action in menu.actions() if action.text() == "Doubtful words\t3").trigger()
    menu.close()
    person.reviewer.go_to_next()
    assert person.reviewer.stop.reason is StopReason.WORDS
    assert "filtered" in person.bench.review_panel.stops_left.text()


def test_a_first_word_that_may_be_no_name_is_offered_and_not_corrected(person):
    lines = ["We met Mark today.", "Mark my words."]
    person.open(named_talk([(line, "Ja.") for line in lines], {}, target="lo"))
    person.press("Ctrl+Shift+E")
    person.type("Marc")
    person.press("Return")
    assert texts(person.document) == ["We met Marc today.", "Mark my words."]
    assert [offer.spelling for offer in person.project.names.notable_offers] == ["Marc"]


def test_a_name_that_is_typed_over_keeps_its_ending(person):
    lines = ["We saw Taki's foal.", "It was Taki's."]
    person.open(named_talk([(line, "Ja.") for line in lines], target="lo"))
    person.press("F8")
    person.type("Takhi")
    person.press("Return")
    assert texts(person.document) == ["We saw Takhi's foal.", "It was Takhi's."]
