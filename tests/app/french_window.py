"""Opens the windows in the language of its environment, and prints what they show, as JSON.

Given a folder, it also saves a picture of each there.
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QMainWindow, QTabBar

from editor_talk import talk
from talkcue.clients.model import Client
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.batch.options_dialog import BatchOptionsDialog
from talkcue_app.editor.dialogs.new_project import RecordingDialog, SubtitlesDialog
from talkcue_app.fields.client_dialog import ClientDialog
from talkcue_app.launcher import Windows
from talkcue_app.ui.application import application

COMMANDS = (
    *("file.export", "edit.rules", "edit.glossary", "timing.shift", "translation.add", "translation.memory"),
    *("translation.server", "help.keys", "help.models", "file.queue", "file.live"),
    *("file.burn_style", "edit.style", "cue.go_to", "cue.speaker", "timing.type", "timing.frame_rate"),
    *("whole.fix", "whole.recut", "whole.sync", "whole.convert_rate", "comments.edit", "feedback.export"),
    *(
        "translation.client",
        "translation.counts",
        "translation.language_model",
        "file.learn",
        "speech.adaptation",
    ),
)
seen = {"texts": [], "clashes": [], "cut_off": []}


def look(window, name):
    for _ in range(3):  # each turn lays out one more level
        QApplication.processEvents()
    widgets = [w for kind in (QLabel, QAbstractButton) for w in window.findChildren(kind) if w.isVisible()]
    widgets = [w for w in widgets if w.window() is window and w.text()]
    with_keys = [w for w in widgets if not isinstance(w, QLabel) or w.buddy()]
    texts = [each.text() for each in with_keys]
    if isinstance(window, QMainWindow):
        texts += [action.text() for action in window.menuBar().actions()]
    keys = [(QKeySequence.mnemonic(text).toString(), text) for text in texts]
    seen["texts"] += texts
    for key in {key for key, _ in keys if key}:
        if len(sharing := [text for other, text in keys if other == key]) > 1:
            seen["clashes"].append([name, *sharing])
    one_line = (w for w in widgets if not (isinstance(w, QLabel) and w.wordWrap()))
    seen["cut_off"] += [[name, w.text()] for w in one_line if w.width() < w.sizeHint().width() - 2]
    if sys.argv[1:]:
        window.grab().save(str(Path(sys.argv[1]) / f"{name}.png"))


def look_and_close(editor, name):
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window is not editor:
            look(window, name)
            for tabs in window.findChildren(QTabBar):
                for index in range(1, tabs.count()):
                    tabs.setCurrentIndex(index)
                    look(window, f"{name}{index}")
            window.reject() if isinstance(window, QDialog) else window.close()


def main():
    application()
    editor = Windows().editor
    editor.showNormal()
    editor.resize(1366, 740)
    look(editor, "welcome")
    source = editor_tasks.Source(
        60_000, True, (editor_tasks.Track(1, 2, ""), editor_tasks.Track(2, 2, "")), ("en",)
    )
    for dialog in (
        RecordingDialog(editor, Path("a.mp4"), source),
        SubtitlesDialog(editor, Path("a.srt"), None),
        ClientDialog(editor, Client("")),
        BatchOptionsDialog(editor, [], 1),
    ):
        dialog.show()
        look_and_close(editor, type(dialog).__name__)
    editor.workspace.show_project(talk(), None)
    editor.registry["edit.replace"].trigger()
    editor.registry["review.next"].trigger()
    look(editor, "editor")
    for command in COMMANDS:
        QTimer.singleShot(0, lambda command=command: look_and_close(editor, command))
        editor.registry[command].trigger()
        QApplication.processEvents()
    process = EngineProcess()
    try:
        list(process.work(Priority.INTERACTIVE, editor_tasks.inspect, Path("absent.mp4"))(Job()))
    except TalkcueError as error:
        seen["from_the_engine"] = str(error)
    process.close()
    seen["keys"] = {command: editor.registry[command].shortcut().toString() for command in editor.registry}
    editor.shut_down(keep_unsaved=False)
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
