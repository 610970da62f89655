"""The Review menu."""

from dataclasses import replace

import pytest

from editor_talk import talk, texts
from talkcue.document.model import Gap, GapKind
from talkcue.memory.store import Pair, users_memory
from talkcue.review.stops import StopReason

SECOND = "We built a bottle for the river, and it can float."


def remembered(person):
    person.session.commit_typing()
    person.wait_for_candidates()
    return users_memory().pairs("en", "fr")


@pytest.mark.slow
def test_checked_sentences_go_into_the_memory_which_follows_corrections_and_undo(person):
    thanks = Pair("Thank you, Anna.", "Merci, Anna.")
    users_memory().add("en", "fr", [thanks])
    person.open(talk())
    person.press("Tab", "Ctrl+A")
    person.type("Salut.")
    assert remembered(person) == [thanks]
    person.press("Ctrl+Return", "Ctrl+Return")
    assert remembered(person)[1:] == [("Good evening.", "Salut.")]  # the second sentence has another cue
    person.press("Ctrl+Return")
    assert remembered(person)[-1] == (SECOND, "Nous avons bâti un hôtel et il flotte.")
    person.press("Ctrl+Z")
    assert len(remembered(person)) == 2
    person.press("Ctrl+End", "Ctrl+Return", "Ctrl+Z", "Ctrl+Home", "Backspace")
    person.type(" à tous.")
    assert set(remembered(person)) == {thanks, ("Good evening.", "Salut à tous.")}


@pytest.mark.slow
def test_a_damaged_memory_is_reported_and_editing_goes_on(person):
    users_memory().path.parent.mkdir(parents=True, exist_ok=True)
    users_memory().path.write_text("This is no database, though it is long enough to be taken for one." * 3)
    person.open(talk())
    person.press("Tab", "Ctrl+Return")
    person.until(lambda: "translation memory" in person.warning)
    assert all(word.reviewed for word in person.document.cues("fr")[0].words)


@pytest.mark.slow
def test_a_foreign_passage_is_reviewed_without_a_new_cue(person):
    document = talk()
    cue = document.cues("en")[1]
    flag = Gap(cue.start_ms, cue.end_ms, GapKind.FOREIGN, "cs")
    person.open(document.updated({flag.id: flag}))
    reviewer = person.reviewer
    for _ in person.session.current_queue().stops:
        person.press("F8")
        if reviewer.stop.reason is StopReason.FOREIGN:
            break
    assert "Czech" in reviewer.stop.notes[0]
    reviewer.begin_correction()
    assert texts(person.document) == texts(document)
    reviewer.accept()
    assert person.document.gaps == (replace(flag, reviewed=True),)
