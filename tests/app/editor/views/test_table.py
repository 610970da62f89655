"""Moving about the table, and what it paints."""

from dataclasses import replace

from editor_talk import talk
from talkcue_app.editor.views.gutter import CueTimes


def test_arrows_cross_cues_and_tab_crosses_columns(person):
    person.open(talk("lo", gap=True))
    person.press("Down", "Up", "Up", "Alt+Down", "Down", "Tab")
    assert person.editor.text == "et il flotte."
    assert person.editor.accessibleName() == "Lao, cue 3, at 0:07"


def test_each_language_shows_its_own_numbers_and_times_wherever_the_caret_is(person):
    document = talk("lo")
    first, *_others, last = document.cues("lo")
    person.open(document.updated({first.id: None, last.id: replace(last, end_ms=last.end_ms + 700)}))
    for key in ("Down", "Tab"):
        person.press(key)
        rows = person.bench.table.shown_rows
        assert rows[0].times == (CueTimes(1, 1000, 3500, repeats_source=False), None)
        assert rows[1].times[1] == CueTimes(1, 4000, 6500, repeats_source=True)
        assert rows[-1].times[1] == CueTimes(4, 13_000, 16_200, repeats_source=False)
