"""Dialogs and a field for choosing files, and the kinds of file that they offer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from talkcue.alignment.scripts import SCRIPT_SUFFIXES
from talkcue.document.storage import SUFFIX
from talkcue.files.media_suffixes import MEDIA_SUFFIXES, VIDEO_SUFFIXES
from talkcue.glossary.reading import GLOSSARY_SUFFIXES
from talkcue.i18n import _
from talkcue.recognition.adaptation.model import SUFFIX as ADAPTATION_SUFFIX
from talkcue.recognition.terms.context_files import DOCUMENT_SUFFIXES
from talkcue.subtitles.formats.registry import subtitle_suffixes
from talkcue.subtitles.formats.xlsx import XLSX
from talkcue_app import preferences
from talkcue_app.ui.widgets import button, confirm, row


def file_filter(title: str, *suffixes: str) -> str:
    """Return a file dialog's filter for these suffixes, with one for all files after it."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{title} ({patterns});;" + _("All files") + " (*)"


ANYTHING = file_filter(
    _("Recordings, subtitles and projects"), SUFFIX, *MEDIA_SUFFIXES, *subtitle_suffixes(), XLSX.suffix
)
MEDIA = file_filter(_("Video and sound"), *MEDIA_SUFFIXES)
SUBTITLES = file_filter(
    _("Subtitles, and videos that have them"), *subtitle_suffixes(), XLSX.suffix, *VIDEO_SUFFIXES
)
SCRIPTS = file_filter(_("Scripts"), *SCRIPT_SUFFIXES)
GLOSSARIES = file_filter(_("Glossaries"), *GLOSSARY_SUFFIXES)
ADAPTATIONS = file_filter(_("Adaptations"), ADAPTATION_SUFFIX)
CORRECTED_TALKS = file_filter(_("Projects, and recordings with transcripts"), SUFFIX, *MEDIA_SUFFIXES)
CONTEXT = file_filter(_("Slides, papers and transcripts"), *DOCUMENT_SUFFIXES, *subtitle_suffixes(), SUFFIX)


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    """Ask for a file, starting in the folder of the last. Return None for Cancel."""
    name, _kind = QFileDialog.getOpenFileName(parent, title, str(preferences.last_folder()), kinds)
    if not name:
        return None
    preferences.remember("folder", str(Path(name).parent))
    return Path(name)


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    """Ask for any number of files, starting in the folder of the last."""
    names, _kind = QFileDialog.getOpenFileNames(parent, title, str(preferences.last_folder()), kinds)
    if names:
        preferences.remember("folder", str(Path(names[0]).parent))
    return list(map(Path, names))


def file_to_save(parent: QWidget, title: str, suggested: Path, kinds: str) -> Path | None:
    """Ask where to write a file, which always gets the suggested suffix. Return None for Cancel."""
    unconfirmed = QFileDialog.Option.DontConfirmOverwrite  # some systems would make Replace the default
    name, _unused = QFileDialog.getSaveFileName(parent, title, str(suggested), kinds, options=unconfirmed)
    if not name:
        return None
    path = Path(name if name.lower().endswith(suggested.suffix) else name + suggested.suffix)
    return path if may_replace(parent, [path]) else None


def may_replace(parent: QWidget, paths: list[Path]) -> bool:
    """Return whether the files may be written. The person is asked if any of them exists."""
    names = ", ".join(path.name for path in paths if path.exists())
    if not names:
        return True
    return confirm(parent, _("Replace what is already in {names}?").format(names=names), _("Replace"))


class PathField(QLineEdit):
    """A path that can be typed or browsed for. Put `with_button` in the layout."""

    def __init__(self, name: str, browse: Callable[[], Path | str | None], path: Path | None = None) -> None:
        super().__init__(str(path or ""))
        self.setAccessibleName(name)
        self.with_button = row(self, button(_("Choose…"), lambda: self.setText(str(browse() or self.text()))))

    @property
    def path(self) -> Path | None:
        """The absolute path, without the quotes that Windows adds to a copied one. None if it is empty."""
        text = self.text().strip().strip('"')
        return Path(text).expanduser().absolute() if text else None
