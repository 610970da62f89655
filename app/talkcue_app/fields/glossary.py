"""The field in which a glossary file is chosen, with what it holds shown underneath."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.glossary.reading import with_glossary
from talkcue.i18n import _
from talkcue_app.ui.choosers import GLOSSARIES, PathField, file_to_open
from talkcue_app.ui.widgets import column, label, show_report

_TYPING_PAUSE_MS = 400


class GlossaryField(PathField):
    """A glossary's path. Put `with_report` in the layout, and call `refresh_soon` when languages change."""

    def __init__(self, languages: Callable[[], Settings]) -> None:
        super().__init__(_("Glossary"), lambda: file_to_open(self, _("Choose a glossary"), GLOSSARIES))
        self.setPlaceholderText(_("Optional: names and jargon, one a line"))
        self.encoding: str | None = None
        self.report = label(tone="muted", wrap=True)
        self.report.hide()
        self.with_report = column(self.with_button, self.report)
        self._languages = languages
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        self.textChanged.connect(self._changed)

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings with the chosen glossary, if any. Raises TalkcueError if it cannot be read."""
        notices: list[str] = []
        settings = with_glossary(settings, self.path, notices.append, self.encoding)
        self.show_report("\n".join(notices))
        return settings

    def refresh_soon(self) -> None:
        """Read the file again once the changes have paused."""
        if self.path:
            self._pause.start()

    def refresh(self) -> None:
        """Show what the file holds, or why it cannot be read. Half a typed path is no error yet."""
        self._pause.stop()
        try:
            if self.path and self.path.is_file():
                self.applied_to(self._languages())
            else:
                self.show_report("")
        except (TalkcueError, OSError) as error:
            self.show_report(str(error))

    def show_report(self, text: str) -> None:
        """Show text under the field."""
        show_report(self.report, text)

    def _changed(self) -> None:
        if self.isModified():  # by typing
            self._pause.start()
        else:
            self.refresh()
