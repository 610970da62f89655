from dataclasses import replace

import pytest

from editor_talk import rules_of, subtitle_cues, subtitles, talk, texts
from talkcue.document.model import Recognised
from talkcue.editing import cues
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.editing.importing import import_cues
from talkcue.editing.source_lock import is_source_locked
from talkcue.editing.words import retype, toggle_style
from talkcue.errors import TalkcueError

LINES = ["We built\na boat", "for the river."]
EDITS = {
    "typing": lambda document, cue: retype(document, cue, "We sank a boat"),
    "a line break": lambda document, cue: retype(document, cue, "We built a boat"),
    "a style": lambda document, cue: toggle_style(document, cue, "italic", 0, 2),
    "moving a word": lambda document, cue: cues.move_word(document, cue, 1, rules_of(document)["en"]),
    "replacing": lambda document, cue: replace_matches(
        document, Query("boat").matches([cue]), "raft", keep_capital=True
    ),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=list(EDITS))
def test_no_edit_changes_a_locked_source(editor, edit):
    document = subtitles(LINES, template=True)
    project = editor.open(document)
    with pytest.raises(TalkcueError, match="text is locked"):
        project.selection.edit_cue("Edit", edit)
    with pytest.raises(TalkcueError, match="text is locked"):
        project.session.receive_as_step("Late", edit(document, project.selection.cue))
    assert project.document is document and not project.selection.can_type


def test_an_unlocked_source_can_be_typed_in(editor):
    project = editor.open(subtitles(LINES, template=True, source_unlocked=True))
    project.selection.edit_cue("Edit", EDITS["typing"])
    assert project.selection.can_type and texts(project.document)[0] == "We sank a boat"


def test_a_new_version_of_the_template_needs_no_unlocking(editor):
    project = editor.open(subtitles(LINES, template=True))
    project.selection.edit("Import", lambda document: import_cues(document, "en", subtitle_cues(["New."])))
    assert texts(project.document) == ["New."]


def test_a_transcript_and_a_file_that_is_not_being_translated_stay_open():
    transcript = talk(template=True)
    recognised = Recognised(finished=True, model="a model")
    assert not is_source_locked(transcript.updated({recognised.id: recognised}))
    alone = replace(transcript.settings, targets=())
    assert not is_source_locked(subtitles(LINES).updated({alone.id: alone}))
