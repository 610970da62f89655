"""Comments stay with their words, whatever happens to the cues."""

from dataclasses import replace

import pytest

from editor_talk import talk, worker_patch
from talkcue.document import storage
from talkcue.document.patch import Patch
from talkcue.editing import cues, timing
from talkcue.editing.comments import comment_on, cue_of, put_comments, take_proposal
from talkcue.editing.history import History
from talkcue.editing.settings import remove_language, set_formality
from talkcue.errors import TalkcueError
from talkcue.subtitles.rules import rules_for

RULES = rules_for("ted", "en")


def commented(history, language, index, about=slice(0)):
    cue = history.document.cues(language)[index]
    comment = comment_on(history.document, cue, "Is this right?", "Reviewer", about=cue.words[about])
    history.edit("Comment", lambda document: put_comments(document, [comment]))
    return comment


def test_a_comment_is_saved_and_undone(history, tmp_path):
    comment = commented(history, "fr", 1)
    storage.save(history.document, tmp_path / "talk.talkcue")
    assert storage.load(tmp_path / "talk.talkcue").comments == (comment,)
    history.edit("", lambda document: put_comments(document, [replace(comment, text=" ")]))
    assert not history.document.comments
    history.undo()
    assert history.document.comments == (comment,)
    history.undo()
    assert not history.document.comments


def test_a_comment_follows_its_words_through_a_split_a_shift_and_a_merge(history):
    comment = commented(history, "en", 1, about=slice(-1, None))
    history.edit("", lambda document: cues.split(document, document.cues("en")[1], 0, RULES))
    history.edit("", lambda document: timing.shift(document, document.cues("en"), 7000))
    assert cue_of(history.document, comment).text == "for the river,"
    history.edit("", lambda document: cues.merge(document, document.cues("en")[:3], RULES))
    assert cue_of(history.document, comment) is history.document.cues("en")[0]


def test_a_comment_follows_its_words_into_new_cues(history):
    comment = commented(history, "fr", 2)
    old = history.document.cues("fr")
    new = [
        replace(cue, id=cue.id + 10**9, start_ms=cue.start_ms + 9000, end_ms=cue.end_ms + 9000) for cue in old
    ]
    history.edit("", lambda document: Patch.of(document, new, old))
    assert cue_of(history.document, comment).text == "et il flotte."


def test_a_comment_stays_with_its_sentence_when_that_is_translated_again(history):
    comment = commented(history, "fr", 3)
    history.edit("", lambda document: set_formality(document, "formal"))
    assert history.receive(worker_patch(history.document))
    assert cue_of(history.document, comment).text == "BOTTLE GUESTS ALLOT OF FISH."


def test_a_comment_outlasts_its_cue_but_proposes_nothing_for_another():
    history = History(talk(target=None))
    comment = replace(commented(history, "en", 0), proposal="Hello.")
    history.edit("", lambda document: cues.delete(document, document.cues("en")[:1]))
    assert cue_of(history.document, comment) is history.document.cues("en")[0]
    with pytest.raises(TalkcueError, match="is gone"):
        take_proposal(history.document, comment)


def test_comments_go_and_come_back_with_their_language(history):
    comment = commented(history, "fr", 0)
    history.edit("", lambda document: remove_language(document, "fr"))
    assert not history.document.comments
    history.undo()
    assert history.document.comments == (comment,)
