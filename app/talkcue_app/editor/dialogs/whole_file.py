"""The fields of each edit to the whole file. `preview.py` shows what they would change."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.editing.whole_file import syncing
from talkcue.editing.whole_file.fixing import (
    KINDS_BY_NAME,
    LINE_KINDS,
    FixOptions,
    fix_breaches,
    fix_in_frames,
)
from talkcue.editing.whole_file.preview import breaches_left
from talkcue.editing.whole_file.recutting import recut
from talkcue.errors import TalkcueError
from talkcue.frame_rate import COMMON_RATES, FrameRate, parse_frame_rate
from talkcue.i18n import _
from talkcue.subtitles.time_notation import format_time, parse_time
from talkcue_app.editor.dialogs.preview import PreviewDialog
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.fields.project import profile_box
from talkcue_app.ui.widgets import STRETCH, combo_box, configured, label, row

_FIX_TITLES = {
    "gaps": _("&Gaps and overlaps"),
    "durations": _("&Durations"),
    "speed": _("&Reading speed"),
    "shots": _("S&hot changes"),
    "lines": _("Line &breaks"),
}


class FixDialog(PreviewDialog):
    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, video_rate: FrameRate | None
    ) -> None:
        super().__init__(parent, session, selection, _("Fix breaches"), _("Fix"))
        self.kinds = {key: configured(QCheckBox(title), checked=True) for key, title in _FIX_TITLES.items()}
        self.may_split = configured(QCheckBox(_("&Split cues that cannot be mended otherwise")), checked=True)
        self.add(_("Mend"), self.kinds["gaps"], row(*self.kinds.values(), STRETCH, spacing=16))
        self.add("", self.may_split)
        self._video_rate = video_rate
        self.in_frames = QCheckBox(
            _("Time the project in the video's &frames, {rate} a second").format(rate=video_rate)
        )
        settings = session.document.settings
        if video_rate and not (settings.frame_rate or settings.template):
            self.in_frames.setChecked(bool(session.rules[self.language].shot_ms))  # such rules count frames
            self.add("", self.in_frames)
        self.add_language_choice()
        for box in (*self.kinds.values(), self.may_split, self.in_frames):
            box.toggled.connect(self.refresh_soon)
        if settings.template:
            for box in (
                *(self.kinds[key] for key in self.kinds if KINDS_BY_NAME[key] != LINE_KINDS),
                self.may_split,
            ):
                configured(box, checked=False, enabled=False)
            self.note(_("The template's cues and times are locked, so only line breaks can be mended."))
        self.note(_("No word changes. Breaches that you accepted and lines that you broke stay as they are."))
        self.first_field = self.list

    def make_patch(self, document: Document) -> Patch:
        kinds = frozenset(
            kind for key, box in self.kinds.items() if box.isChecked() for kind in KINDS_BY_NAME[key]
        )
        options = FixOptions(kinds, self.may_split.isChecked())
        if self._video_rate and self.in_frames.isChecked():
            return fix_in_frames(document, self.languages, options, self._video_rate)
        return fix_breaches(document, self.languages, options)

    def remark_on(self, result: Document) -> str:
        return breaches_left(result, self.languages)


class RecutDialog(PreviewDialog):
    def __init__(self, parent: QWidget, session: ProjectSession, selection: Selection) -> None:
        super().__init__(parent, session, selection, _("Cut again"), _("Cut again"))
        self.profiles = profile_box(_("Profile"), session.document.settings.profile)
        self.profiles.currentIndexChanged.connect(self.refresh_soon)
        self.add(_("&Profile"), self.profiles)
        self.add_language_choice()
        self.note(_("No word changes. Signs, dialogues and cues that you broke or accepted stay whole."))

    def make_patch(self, document: Document) -> Patch:
        return recut(document, self.languages, self.profiles.currentData())

    def remark_on(self, result: Document) -> str:
        return breaches_left(result, self.languages)


class _PointFields:
    """A cue's number, and when that cue should start."""

    def __init__(self, starts_ms: Sequence[int], number: int, rate: FrameRate | None) -> None:
        self._starts_ms, self._rate = starts_ms, rate
        self.number = configured(QSpinBox(minimum=1, maximum=len(starts_ms)), value=number)
        self.number.setAccessibleName(_("Cue"))
        self.time = configured(QLineEdit(), accessibleName=_("Should start at"))
        self._now = label(tone="muted")
        self.layout = row(self.time, label(_("for cue")), self.number, self._now, STRETCH)
        self.number.valueChanged.connect(self._show_cue)
        self._show_cue()

    @property
    def _start_ms(self) -> int:
        return self._starts_ms[self.number.value() - 1]

    def point(self) -> syncing.SyncPoint | None:
        """Return the point, or None if no time is given."""
        if not self.time.text().strip():
            return None
        return syncing.SyncPoint(self._start_ms, parse_time(self.time.text(), self._rate, self._start_ms))

    def _show_cue(self) -> None:
        start = format_time(self._start_ms, self._rate)
        self._now.setText(_("which now starts at {time}").format(time=start))
        self.time.setText(start)
        self.time.selectAll()


class SyncDialog(PreviewDialog):
    def __init__(self, parent: QWidget, session: ProjectSession, selection: Selection) -> None:
        starts_ms = [cue.start_ms for cue in session.document.cues(selection.language)]
        if len(starts_ms) < 2:
            raise TalkcueError(_("Two points need at least two cues."))
        super().__init__(parent, session, selection, _("Synchronise"), _("Synchronise"))
        rate = session.document.settings.frame_rate
        self.points = _PointFields(starts_ms, 1, rate), _PointFields(starts_ms, len(starts_ms), rate)
        for title, point in zip((_("&First start"), _("&Second start")), self.points, strict=True):
            self.add(title, point.time, point.layout)
            point.time.textChanged.connect(self.refresh_soon)
        self.add_language_choice()
        self.note(
            _("Type when each cue should start, or a change such as +1.5. All others move in proportion.")
        )

    def make_patch(self, document: Document) -> Patch:
        points = list(filter(None, (fields.point() for fields in self.points)))
        return syncing.sync(document, self.languages, points) if points else Patch()


class ConvertRateDialog(PreviewDialog):
    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, video_rate: FrameRate | None
    ) -> None:
        super().__init__(parent, session, selection, _("Convert the frame rate"), _("Convert"))
        own_rate = session.document.settings.frame_rate
        self.old = self._rate_box(_("&From"), own_rate or video_rate)
        self.new = self._rate_box(_("&To"), video_rate or own_rate)
        self.add_language_choice()
        self.note(
            _(
                "This is for a video whose frames are played faster or slower, such as film at 25 a second. "
                "If its running time is the same, nothing needs converting."
            )
        )

    def make_patch(self, document: Document) -> Patch:
        old, new = (parse_frame_rate(box.currentText()) for box in (self.old, self.new))
        return syncing.convert_frame_rate(document, self.languages, old, new)

    def _rate_box(self, title: str, rate: FrameRate | None) -> QComboBox:
        box = combo_box(title.replace("&", ""), ((str(each), None) for each in COMMON_RATES))
        box.setEditable(True)
        box.setEditText(str(rate or FrameRate(25)))
        box.editTextChanged.connect(self.refresh_soon)
        self.add(title, box)
        return box


class ReplaceDialog(PreviewDialog):
    """Replaces every match in the current language, except in the cues that the person unticks."""

    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, query: Query, replacement: str
    ) -> None:
        super().__init__(parent, session, selection, _("Replace all"), _("Replace"), has_ticks=True)
        self._query, self._replacement = query, replacement
        self.note(_("Space unticks a cue that should stay as it is."))
        self.first_field = self.list

    def make_patch(self, document: Document) -> Patch:
        return self._replace(document, unticked=set())

    def ticked_part(self, patch: Patch) -> Patch:
        return self._replace(self.session.document, self.model.unticked) if self.model.unticked else patch

    def _replace(self, document: Document, unticked: set[int]) -> Patch:
        cues = (cue for cue in document.cues(self.language) if cue.id not in unticked)
        return replace_matches(document, self._query.matches(cues), self._replacement, keep_capital=False)
