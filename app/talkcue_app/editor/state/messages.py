"""What the editor is saying to the person, in the status bar and in the banner above the work."""

from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.signals import Signal

BRIEF_MS = 12_000
MOST_WARNINGS = 3


class Messages:
    """A remark passes through the status bar. A lasting warning stays in the banner until it is dismissed."""

    def __init__(self, loop: EventLoop) -> None:
        self.told = Signal[str]()  # the status bar's new text
        self.warning_changed = Signal[()]()
        self._lasting: dict[str, str] = {}  # each text, with the id of the command that it offers, or ""
        self._brief = ""
        self._expiry = loop.timer(self._drop_brief)
        self._notices: list[str] = []
        self._notice_expiry = loop.timer(self._drop_notices)

    @property
    def warning(self) -> str:
        """The latest warnings, one on each line. One that another quotes as its cause is not repeated."""
        warnings = dict.fromkeys(filter(None, [*self._lasting, *self._notices, self._brief]))
        unquoted = [text for text in warnings if sum(text in other for other in warnings) == 1]
        return "\n".join(unquoted[-MOST_WARNINGS:])

    @property
    def offered_commands(self) -> list[str]:
        """The ids of the commands that the banner has buttons for."""
        return list(dict.fromkeys(filter(None, self._lasting.values())))

    def tell(self, text: str) -> None:
        """Show a remark in the status bar for a while. An empty one clears it."""
        self.told.emit(text)

    def warn(self, text: str) -> None:
        """Add a lasting warning to the banner, in place of any brief one. A repeat keeps its button."""
        self.offer(text, "")

    def warn_briefly(self, text: str) -> None:
        """Show a warning below the lasting ones. It goes by itself, or when the next warning comes."""
        self._brief = text
        self._expiry.start(BRIEF_MS)
        self.tell("")
        self.warning_changed.emit()

    def notify(self, text: str) -> None:
        """Show a notice from the engine for a while. It may never be repeated, so nothing replaces it."""
        self._notices.append(text)
        self._notice_expiry.start(BRIEF_MS)
        self.tell("")
        self.warning_changed.emit()

    def offer(self, text: str, command: str) -> None:
        """Add a lasting warning with a button that runs the command, unless it has a button already."""
        self._lasting[text] = self._lasting.get(text) or command
        self._lasting = dict(list(self._lasting.items())[-MOST_WARNINGS:])
        self.tell("")
        self._drop_brief()

    def withdraw(self, command: str) -> None:
        """Remove the warnings that offer this command, which is no longer needed. The others stay."""
        if command in self.offered_commands:
            self._lasting = {text: offered for text, offered in self._lasting.items() if offered != command}
            self.warning_changed.emit()

    def dismiss(self) -> None:
        self._lasting = {}
        self._drop_notices()
        self._drop_brief()

    def _drop_notices(self) -> None:
        self._notice_expiry.stop()
        self._notices = []
        self.warning_changed.emit()

    def _drop_brief(self) -> None:
        self._expiry.stop()
        self._brief = ""
        self.warning_changed.emit()
