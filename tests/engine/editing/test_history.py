from editor_talk import recognised_cue, texts, times, worker_patch
from talkcue.document.ids import new_id
from talkcue.document.model import Recognised
from talkcue.document.patch import Patch
from talkcue.editing import timing, words
from typing_edits import retype


def test_a_word_rubbed_out_and_typed_again_in_one_gesture_is_as_it_was(history):
    start, cue = history.document, history.document.cues("en")[1]
    for text in (cue.text.replace("bottle", ""), cue.text.replace("bottle", "bot"), cue.text):
        history.edit("Typing", lambda d, text=text: words.retype(d, cue, text), gesture=cue.id)
    history.finish()
    assert history.document == start
    assert not history.done


def test_a_translation_made_from_an_older_source_is_dropped(history):
    patch = worker_patch(retype(history, "en", 0, "Good morning."))
    retype(history, "en", 0, "Good night.")
    assert not history.receive(patch)


def test_undo_during_recognition_removes_only_the_persons_edit(history):
    retype(history, "en", 4, "Thank you, Hannah.")
    arrived = [recognised_cue("Any questions?", 20_000, new_id()), Recognised(70_000)]
    assert history.receive(Patch.of(history.document, arrived))
    history.undo()
    assert texts(history.document)[4:] == ["Thank you, Anna.", "Any questions?"]
    assert history.document.recognised.until_ms == 70_000


def test_undoing_a_retiming_keeps_the_words_that_a_worker_has_since_put_in_the_cue(history):
    retype(history, "en", 0, "Good morning.")
    history.edit("Retime", lambda d: timing.set_end(d, d.cues("fr")[0], 3900))
    history.receive(worker_patch(history.document))
    history.undo()
    assert (texts(history.document, "fr")[0], times(history.document, "fr")[0]) == (
        "GOOD MORNING.",
        (1000, 3500),
    )
