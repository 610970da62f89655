"""Takes the documentation's screenshots, by subtitling the bundled sample in the real window.

xvfb-run -s "-screen 0 2400x1500x24" python packaging/make_screenshots.py docs/images
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from talkcue.review.stops import words_of
from talkcue_app.editor.dialogs.export import ExportDialog
from talkcue_app.launcher import Windows
from talkcue_app.ui.application import application


def wait(ms: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def shoot(widget: QWidget, path: Path) -> None:
    wait(700)
    widget.grab().save(str(path), quality=0)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    application()
    window = Windows().editor
    window.theme.choose("light")
    window.showNormal()
    window.resize(900, 480)
    shoot(window, folder / "welcome.png")

    window.resize(1400, 840)
    window.activateWindow()
    window.registry["file.sample"].trigger()
    project, bench = window.workspace.project, window.workspace.bench
    assert project and bench
    while project.background.busy or project.spelling.all_spellers() is None:
        wait(200)
    window.messages.dismiss()
    doubts = [stop for stop in project.session.current_queue().stops if stop.words]
    name = max(
        doubts, key=lambda stop: (words_of(project.document, stop)[0].text[0].isupper(), stop.priority)
    )
    project.reviewer.visit(name)
    project.playback.pause()
    project.playback.seek((name.start_ms + name.end_ms) // 2)
    shoot(window, folder / "editor.png")

    window.theme.choose("dark")
    project.selection.step(6)
    project.selection.switch_column()
    project.selection.take_keyboard()
    bench.editor.insertPlainText(" Rien de plus, rien de moins.")
    wait(1200)
    shoot(window, folder / "editor-dark.png")

    window.theme.choose("light")
    project.session.export_folder = Path("~/Talks")
    dialog = ExportDialog(window, project.session, project.spelling.all_spellers(), has_video=True)
    dialog.show()
    shoot(dialog, folder / "export.png")
    window.shut_down(keep_unsaved=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TALKCUE_HOME=home, QT_SCALE_FACTOR="1.5")
        main(Path(sys.argv[1]))
