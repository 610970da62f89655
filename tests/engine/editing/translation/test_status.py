from editor_talk import recognised_cue, texts, worker_patch
from talkcue.document.ids import new_id
from talkcue.document.model import Cue
from talkcue.document.patch import Patch
from talkcue.editing import words
from talkcue.editing.translation.status import is_stale
from typing_edits import retype


def test_editing_the_source_retranslates_unless_a_person_edited_the_translation(history):
    retype(history, "fr", 0, "Bonsoir à tous.")
    retype(history, "en", 0, "Good morning.")
    retype(history, "en", 4, "Thanks, Anna.")
    assert history.receive(worker_patch(history.document))
    document = history.document
    assert (texts(document, "fr")[0], texts(document, "fr")[4]) == ("Bonsoir à tous.", "THANKS, ANNA.")
    assert [is_stale(document, "fr", i) for i in document.sentences("en")] == [
        True,
        False,
        False,
        False,
    ]


def test_no_machine_translation_joins_what_a_person_wrote_ahead_of_recognition(history):
    history.edit("Typing", lambda d: words.retype(d, Cue("fr", 20_000, 22_500), "Des questions ?"))
    history.receive(Patch.of(None, [recognised_cue("Any questions?", 20_000, new_id())]))
    assert not worker_patch(history.document)
