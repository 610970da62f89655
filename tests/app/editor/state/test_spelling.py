from editor_talk import subtitles
from talkcue.errors import TalkcueError
from talkcue_app.editor.state import spelling


def test_a_dictionary_that_cannot_be_read_is_reported_and_not_waited_for(editor, monkeypatch):
    def open_speller(language):
        raise TalkcueError("Cannot read en_GB.dic.")

    monkeypatch.setattr(spelling, "open_speller", open_speller)
    project = editor.open(subtitles(["Good evening."]))
    editor.loop.run_until(lambda: project.spelling.all_spellers() == {})
    assert editor.messages.warning == "Cannot read en_GB.dic."
