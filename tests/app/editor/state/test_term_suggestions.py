from editor_talk import recognised_cue
from talkcue.document.ids import new_id
from talkcue.document.model import Document, Recognised, Settings
from talkcue_app.background.editor_tasks import suggest_terms


def test_a_correction_is_searched_for_once_and_again_after_it_is_redone(editor):
    cue = recognised_cue("We sail the Voltava.", 0, new_id())
    project = editor.open(Document.of(Settings(), [cue, Recognised(60_000, True, "a model")]))

    def searched():
        editor.wait_for_work()
        return [[each.term for each in terms] for _document, terms in editor.process.calls[suggest_terms]]

    project.selection.caret.select(12, 19)
    editor.type("Vltava")
    assert searched() == []
    project.session.commit_typing()
    project.session.rename("Rivers")
    assert searched() == [["Vltava"]]
    project.session.undo()
    project.session.redo()
    assert searched() == [["Vltava"], ["Vltava"]]
