"""Whole jobs in the window, with the real recogniser and translator."""

import threading
from functools import partial

import pysubs2
import pytest

from editor_talk import texts
from talkcue.document.model import Cue
from talkcue.document.storage import load
from talkcue.review.stops import StopReason
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_resources import sample_talk


def hold_recognition(monkeypatch):
    """Make recognition wait after each patch that has a cue, until the returned semaphore is released."""
    go_on, make_work = threading.Semaphore(0), EngineProcess.work

    def hold(work, job):
        for patch in work(job):
            yield patch
            if any(isinstance(change.after, Cue) for change in patch.changes):
                while not go_on.acquire(timeout=0.05):
                    job.check()

    def make_held_work(process, priority, function, *arguments):
        work = make_work(process, priority, function, *arguments)
        return partial(hold, work) if function is editor_tasks.transcribe else work

    monkeypatch.setattr(EngineProcess, "work", make_held_work)
    return go_on


def cues_in(path):
    return [(event.start, event.end, event.plaintext) for event in pysubs2.load(path)]


def cues_of(document, language):
    return [(cue.start_ms, cue.end_ms, cue.text) for cue in document.cues(language)]


@pytest.mark.models
def test_a_translators_whole_job_from_the_keyboard(person, tmp_path):
    person.press("Tab", "Tab", "Tab", "Space")
    person.run("Recognise again at file quality")  # since the sample is ready-made
    person.wait_for_engine()
    draft = person.document
    english, french = cues_of(draft, "en"), cues_of(draft, "fr")
    assert english[0][2] == "Good evening." and english[-1][2].endswith("Thank you.")
    assert "animal" in " ".join(texts(draft, "fr")) and "monde" in " ".join(texts(draft, "fr"))

    # Fix a word from its alternatives. Its sentence is translated again.
    reviewer = person.reviewer
    for _ in person.session.current_queue().stops:
        person.press("F8")
        stop, choices = reviewer.stop, reviewer.remedies()
        swaps = [
            n for n, c in enumerate(choices) if c.alternative.span == len(c.alternative.text.split()) == 1
        ]
        if stop.reason is StopReason.WORDS and swaps and draft.cue(stop.cue) is not draft.cues("en")[0]:
            break
    assert person.playback.passage == (stop.start_ms, stop.end_ms)
    choice, cue = choices[swaps[0]], draft.cue(stop.cue)
    person.press(str(swaps[0] + 1), "Escape")
    fixed = "".join(w.spacing + (choice.alternative.text if w is choice.word else w.text) for w in cue.words)
    english[draft.index(cue)] = (cue.start_ms, cue.end_ms, fixed.strip())
    person.wait_for_engine()
    assert (
        person.document.translation("fr", stop.sentence).source_text
        != draft.sentences("en")[stop.sentence].text
    )
    french = cues_of(person.document, "fr")

    # The model's wording can be asked for again, and that too can be undone.
    person.press("Ctrl+End", "Tab")
    person.type(" Au revoir.")
    person.press("Ctrl+T")
    person.wait_for_engine()
    assert cues_of(person.document, "fr") == french
    person.press("Ctrl+Z")
    assert texts(person.document, "fr")[-1].endswith(" Au revoir.")
    person.press("Ctrl+Z", "Tab")

    # Edit a translation, retime it, then retime it again and undo that.
    person.press("Ctrl+Home", "Tab", "Ctrl+A")
    person.type("Bonsoir à tous !")
    person.press("Shift+F12", "Shift+F12", "Ctrl+Z")
    french[0] = (french[0][0], french[0][1] - 100, "Bonsoir à tous !")

    person.in_dialogs("Ctrl+S", person.entering(tmp_path / "talk"))
    person.press("Ctrl+W")
    assert person.bench is None
    person.in_dialogs("Ctrl+O", person.entering(tmp_path / "talk.talkcue"))
    person.in_dialogs("Ctrl+E", person.entering())
    person.wait_for_engine()
    assert cues_in(tmp_path / "talk.en.srt") == english
    assert cues_in(tmp_path / "talk.fr.srt") == french


@pytest.mark.models
def test_undo_during_recognition_then_cancel_reopen_and_resume(person, tmp_path, monkeypatch):
    go_on = hold_recognition(monkeypatch)
    person.in_dialogs(lambda: person.window.files.open(sample_talk()), person.entering())
    person.until(lambda: person.document.cues("en"), 1800)
    assert person.background.is_recognising
    person.type(" Hello.")
    heard = len(person.document.cues("en"))
    go_on.release()
    person.until(lambda: len(person.document.cues("en")) > heard, 300)
    later = texts(person.document)[1:]
    person.press("Ctrl+.", "Ctrl+Z")
    assert texts(person.document)[: len(later) + 1] == ["Good evening.", *later]

    assert not person.document.recognised.finished
    person.until(person.window.status_bar.resume_button.isVisible)
    assert not person.window.status_bar.cancel_button.isVisible()
    person.in_dialogs("Ctrl+S", person.entering(tmp_path / "half"))
    person.press("Ctrl+W")
    go_on.release(1000)
    person.window.files.open(tmp_path / "half.talkcue")
    person.wait_for_engine()
    kept = load(tmp_path / "half.talkcue").cues("en")
    assert person.document.cues("en")[: len(kept)] == kept
    transcript = " ".join(texts(person.document))
    assert transcript.endswith("Thank you.")
    assert all(transcript.count(word) == 1 for word in ("evening", "German", "scientists", "vaccines"))
