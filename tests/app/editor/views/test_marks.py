"""What is marked in a cue's text."""

from dataclasses import replace

import pytest

from editor_talk import talk
from talkcue.document.terms import Rendering
from talkcue_app.editor.views.marks import TextMark


@pytest.mark.slow
def test_the_translators_doubt_is_marked_and_a_persons_wording_is_reminded_of_the_glossary(person):
    document = talk(renderings=(Rendering("evening", "soirée"),))
    cue = document.cues("fr")[1]
    words = tuple(
        replace(word, confidence=c) for word, c in zip(cue.words, (0.9, 0.6, 0.3, 0.05, None), strict=True)
    )
    person.open(document.updated({cue.id: replace(cue, words=words)}))
    person.bench.marks.toggle(TextMark.SPELLING)
    cue = person.document.cues("fr")[1]
    assert [cue.text[a:b] for a, b, style in person.bench.marks.spans(cue, cue.text)] == ["bâti", "un"]
    person.press("Tab", "Ctrl+A")
    person.type("Bonne nuit.")
    assert "soirée" in person.bench.review_panel.notes.text()
    person.press("Ctrl+A")
    person.type("Bonne soirée.")
    assert "soirée" not in person.bench.review_panel.notes.text()
