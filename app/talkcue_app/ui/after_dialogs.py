"""Holds back something that arrives unasked until the person is through with a dialog or a menu."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

_POLL_MS = 100


class AfterDialogs:
    """Calls a function once no modal dialog or pop-up menu is open.

    Events are still delivered while one is. An event that replaced the project then would leave the dialog or
    the menu acting on one that is closed.
    """

    def __init__(self, owner: QObject) -> None:
        self._waiting: Callable[[], object] | None = None
        self._timer = QTimer(owner, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._call_if_free)

    def call(self, function: Callable[[], object]) -> None:
        """Call the function now if nothing is open, or else later. It takes the place of one that waits."""
        self._waiting = function
        self._call_if_free()

    def cancel(self) -> None:
        """Forget the function that waits, if there is one."""
        self._waiting = None

    def _call_if_free(self) -> None:
        if self._waiting is None:
            return
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._timer.start()
            return
        function, self._waiting = self._waiting, None
        function()
