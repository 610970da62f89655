from dataclasses import replace

import pytest

from editor_talk import talk, texts, times
from talkcue.document.patch import Patch
from talkcue.editing.settings import add_language, remove_language
from talkcue.errors import TalkcueError


def with_empty_translation():
    document = talk(None)
    return add_language(document, "yi").applied_to(document)


def test_it_stays_with_its_cue_when_an_earlier_one_goes(editor):
    project = editor.open(talk("lo"))
    selection, document, moves = project.selection, project.document, []
    selection.step(3)
    cue = selection.cue
    selection.moved.connect(lambda: moves.append(selection.row))
    project.session.receive(Patch.of(document, remove=[document.cues("en")[0], document.cues("lo")[0]]))
    assert (selection.cue, selection.row, moves) == (cue, 2, [])


def test_rows_are_selected_from_an_anchor_until_the_caret_moves_alone(editor):
    selection = editor.open(talk("lo")).selection
    selection.step(2)
    selection.step(-1, extend=True)
    selection.step(-1, extend=True)
    assert selection.selected_rows == range(3) and len(selection.selected_cues()) == 3
    selection.switch_column()
    assert [cue.text for cue in selection.selected_cues()] == ["Bonsoir."]


def test_typing_in_an_empty_cell_makes_a_cue_and_is_no_move(editor):
    project = editor.open(with_empty_translation())
    selection, moves = project.selection, []
    selection.switch_column()
    with pytest.raises(TalkcueError, match="no cue here"):
        selection.require_cue()
    selection.moved.connect(lambda: moves.append(selection.place))
    editor.type("Hello ")
    assert (texts(project.document, "yi"), times(project.document, "yi")) == (["Hello"], [(1000, 3500)])
    assert selection.caret.text == "Hello " and not moves


def test_leaving_the_cell_commits_the_typing(editor):
    project = editor.open(talk("lo"))
    editor.type(" Hi.")
    project.selection.step(1)
    assert not project.session.is_typing and project.session.history.done[-1].place.at_ms == 1000


def test_removing_the_language_that_is_shown_leads_back_to_the_source(editor):
    selection = editor.open(talk("lo")).selection
    selection.switch_column()
    selection.edit("Remove", lambda document: remove_language(document, "lo"))
    assert (selection.target, selection.language, selection.caret.text) == (None, "en", "Good evening.")


def test_going_to_a_time_finds_the_translated_cue_that_is_shown_then(editor):
    document = talk()
    first, second, *_others = document.cues("fr")
    late = (replace(first, end_ms=4500), replace(second, start_ms=4500))
    selection = editor.open(document.updated({cue.id: cue for cue in late})).selection
    selection.show_language("fr")
    selection.go_to_time(4200)
    assert selection.cue.id == first.id


def test_going_from_an_empty_cell_to_the_cue_last_typed_in_is_a_move(editor):
    selection, moves = editor.open(with_empty_translation()).selection, []
    selection.switch_column()
    selection.type_text("a", 1, 1)
    selection.step(1)
    selection.moved.connect(lambda: moves.append(selection.row))
    selection.step(-1)
    assert moves == [0]
