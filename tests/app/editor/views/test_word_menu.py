"""A word's pop-up menu."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from editor_talk import recognised_cue, talk, texts
from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Document, Recognised, Settings


@pytest.mark.slow
def test_spelling_offers_corrections(person):
    person.open(talk("lo", gap=True))
    person.type(" Wellcome.")
    person.until(lambda: person.project.spelling.speller("en"))
    person.press("F7")
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "Welcome").trigger()
    menu.close()
    assert texts(person.document)[0] == "Good evening. Welcome."


def test_one_right_click_opens_the_menu_of_a_word_in_another_cue(person):
    person.open(talk())
    table = person.bench.table
    first_word = table.cell_rect(1, 0).topLeft() + QPoint(12, 12)
    point = table.viewport().mapTo(person.window, first_word)
    QTest.mouseClick(person.window.windowHandle(), Qt.MouseButton.RightButton, pos=point)
    menu = QApplication.activePopupWidget()
    assert menu
    menu.close()
    assert person.editor.text == texts(person.document)[1]
    assert person.editor.textCursor().position() <= 1


def test_a_slight_chance_is_not_shown_as_none(person):
    cue = recognised_cue("Hello", 0, new_id())
    alternatives = (Alternative("Yellow", 0.3), Alternative("Hollow", 0.004))
    word = replace(cue.words[0], confidence=0.6, alternatives=alternatives)
    person.open(Document.of(Settings(), [replace(cue, words=(word,)), Recognised(5000, finished=True)]))
    person.press("Home", "Right")
    person.bench.word_menu.show_at_caret()
    menu = QApplication.activePopupWidget()
    titles = [action.text() for action in menu.actions()]
    menu.close()
    assert {"Yellow\t30%", "Hollow\t<1%"} <= set(titles)
