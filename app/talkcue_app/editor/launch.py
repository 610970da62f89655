"""Starting the editor."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QLoggingCategory, Qt, QTimer, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent, QFont
from PySide6.QtWidgets import QApplication

from talkcue import i18n
from talkcue_app.editor.window import EditorWindow

_LEAST_POINT_SIZE = 10
_SETTLED_MS = 300  # the window is painted first


class _Application(QApplication):
    """The Finder opens a file with an event, not with an argument."""

    opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file() and event.file() not in sys.argv:
            self.opened.emit(Path(event.file()))
        return super().event(event)


def _set_survivors_aside(phase: str, collection: dict[str, int]) -> None:
    """A full collection stops every thread while it walks every word that has arrived since the project
    was opened. So none walks them twice; closing the project brings them back to be collected."""
    if phase == "stop" and collection["generation"] == 2:
        gc.freeze()


def application() -> QApplication:
    """The one that exists, or a new one, set up for Talkcue."""
    # A worker's thread keeps the interpreter for this long each time that Qt calls into Python, which a
    # single repaint does dozens of times.
    sys.setswitchinterval(0.0005)
    if _set_survivors_aside not in gc.callbacks:
        gc.callbacks.append(_set_survivors_aside)
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    # Otherwise the first video frame starts OpenGL on the interface thread, which can take half a second.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ForceRasterWidgets)
    existing = QApplication.instance()
    result = existing if isinstance(existing, QApplication) else _Application(sys.argv[:1])
    result.setApplicationName("Talkcue")
    result.setDesktopFileName("talkcue")
    if i18n.language() != "en" and not result.findChild(QTranslator):
        qt_own = QTranslator(result)  # standard buttons, file dialogs, the names of keys
        qt_own.load(f"qtbase_{i18n.language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        result.installTranslator(qt_own)
    font = result.font()
    if font.family() in ("Sans Serif", "DejaVu Sans"):  # no desktop has chosen one
        font = QFont(["Noto Sans", font.family()])
    font.setPointSizeF(max(result.font().pointSizeF(), _LEAST_POINT_SIZE))
    result.setFont(font)
    return result


def main(path: Path | None) -> int:
    """Run the editor on a recording, a subtitle file or a project, or on its welcome screen."""
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # autosave has the work
    window = EditorWindow()
    window.show()
    if isinstance(app, _Application):
        app.opened.connect(window.files.open)
    if path:
        QTimer.singleShot(0, window, lambda: window.files.open(path))
    QTimer.singleShot(_SETTLED_MS, window, window.files.offer_queue)
    return app.exec()
