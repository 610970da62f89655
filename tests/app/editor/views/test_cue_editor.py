"""Typing in the text field. No model translates into Lao, so none is loaded."""

from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from editor_talk import talk, texts, times
from talkcue.editing.settings import add_language


def test_typing_is_one_undo_step_and_keeps_the_space_being_typed(person):
    person.open(talk("lo", gap=True))
    person.press("Backspace")
    person.type(", all ")
    assert person.editor.text == "Good evening, all "
    person.type("of you.")
    person.press("Alt+Down", "Ctrl+Z")
    assert person.editor.text == texts(person.document)[0] == "Good evening."
    person.press("Ctrl+Y")
    assert texts(person.document)[0] == "Good evening, all of you."


def test_french_no_break_spaces_and_emoji_survive_typing(person):
    person.open(talk("lo", gap=True))
    person.press("Tab", "Ctrl+A")
    person.type("🙂 Quoi\u00a0? Oui")
    person.press("Ctrl+Shift+Left", "Ctrl+I")
    assert texts(person.document, "lo")[0] == "🙂 Quoi\u00a0? Oui"
    assert [word.text for word in person.document.cues("lo")[0].words if word.style.italic] == ["Oui"]


def test_an_empty_right_to_left_column_is_typed_into_at_the_sources_times(person):
    person.open(talk("lo", gap=True))
    person.selection.edit("Add", lambda document: add_language(document, "yi"))
    person.press("Ctrl+L")
    person.type("TED שלום!")
    assert (texts(person.document, "yi"), times(person.document, "yi")) == (["TED שלום!"], [(1000, 3500)])
    editor = person.editor
    at_end = editor.cursorRect().x()
    person.press("Home")
    assert at_end < editor.cursorRect().x() <= editor.width() < editor.cursorRect().x() + 40


def test_an_input_method_composes_without_touching_the_document(person):
    person.open(talk("lo", gap=True))
    person.press("Tab", "Ctrl+A", "Delete")
    QApplication.sendEvent(person.editor, QInputMethodEvent("nihao", []))
    person.session.commit_typing()
    assert texts(person.document, "lo")[0] == ""
    assert person.editor.textCursor().block().layout().preeditAreaText() == "nihao"
    commit = QInputMethodEvent()
    commit.setCommitString("你好")
    QApplication.sendEvent(person.editor, commit)
    assert texts(person.document, "lo")[0] == "你好"


def test_lines_break_while_typing_and_a_persons_break_stays(person):
    person.open(talk(None))
    person.type(" It is so good to see all of you here tonight.")
    assert person.selection.cue.text == person.editor.text
    assert person.editor.text.count("\n") == 1
    assert (
        person.editor.text.replace("\n", " ") == "Good evening. It is so good to see all of you here tonight."
    )
    person.press("Ctrl+Z", "End", "Return")
    person.type("It is so good to see all of you here tonight.")
    person.press("Alt+Down", "Alt+Up")
    person.type(" Yes.")
    assert person.editor.text == "Good evening.\nIt is so good to see all of you here tonight. Yes."


def test_an_input_method_keeps_what_it_is_composing_and_the_persons_break(person):
    def compose(committed, composing):
        event = QInputMethodEvent(composing, [])
        event.setCommitString(committed)
        QApplication.sendEvent(person.editor, event)

    person.open(talk(None))
    compose(" 오늘 밤 여러분 모두를 여기에서 뵙게 되어 정말 반갑습니", "다")
    assert "\n" not in person.editor.text
    assert person.editor.textCursor().block().layout().preeditAreaText() == "다"
    compose("다.", "")
    assert person.editor.text.count("\n") == 1 and person.editor.text.endswith("반갑습니다.")
    person.press("Ctrl+End", "Return")
    compose("안", "녀")
    compose("녕", "")
    assert person.editor.text == "Thank you, Anna.\n안녕"
