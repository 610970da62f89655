"""A dialog makes room for text that wraps."""

from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from talkcue_app.ui.application import application
from talkcue_app.ui.form import FormDialog


def test_a_note_that_grows_squeezes_neither_itself_nor_the_fields():
    application()
    parent, field = QWidget(), QLineEdit()
    dialog = FormDialog(parent, "Title", "Do")
    dialog.add("Name", field)
    note = dialog.note("Short.")
    dialog.show()
    note.setText("A sentence that takes some room. " * 20)
    for _turn in range(3):
        QApplication.processEvents()
    assert note.height() >= note.heightForWidth(note.width())
    assert field.height() >= field.minimumSizeHint().height()
    dialog.close()
