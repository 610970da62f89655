"""The fields of each edit to the whole file. `preview.py` shows what they would change."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QSpinBox, QWidget

from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.editing.whole_file import syncing
from talkcue.editing.whole_file.fixing import KINDS_BY_NAME, LINE_KINDS, FixOptions, fix_breaches
from talkcue.editing.whole_file.preview import breaches_left
from talkcue.editing.whole_file.recutting import recut
from talkcue.errors import TalkcueError
from talkcue.frame_rate import COMMON_RATES, FrameRate, parse_frame_rate
from talkcue.i18n import _
from talkcue.subtitles.frame_timing import on_frames
from talkcue.subtitles.rules import rules_or_default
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


class _MendingDialog(PreviewDialog):
    """For an edit that keeps to the rules. It offers to time the project in the video's frames first."""

    def add_frames_choice(self, video_rate: FrameRate | None) -> None:
        settings = self.session.document.settings
        self._rate = None if settings.frame_rate or settings.template else video_rate
        title = _("Time the project in the video's &frames, {rate} a second").format(rate=video_rate)
        self.in_frames = QCheckBox(title)
        self.in_frames.toggled.connect(self.refresh_soon)
        self.suggest_frames(settings.profile)
        if self._rate:
            self.add("", self.in_frames)

    def suggest_frames(self, profile: str) -> None:
        """Tick the choice if the profile has rules about shot changes, since those count frames."""
        self.in_frames.setChecked(bool(rules_or_default(profile, self.language).shot_ms))

    def mend(self, document: Document) -> Patch:
        """Return the edit, for a document whose cues lie on frames if they are to."""
        raise NotImplementedError

    def make_patch(self, document: Document) -> Patch:
        if not (self._rate and self.in_frames.isChecked()):
            return self.mend(document)
        timed = on_frames(document, Patch.of(document, [replace(document.settings, frame_rate=self._rate)]))
        return timed.then(self.mend(timed.applied_to(document)))

    def remark_on(self, result: Document) -> str:
        return breaches_left(result, self.languages)


class FixDialog(_MendingDialog):
    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, video_rate: FrameRate | None
    ) -> None:
        super().__init__(parent, session, selection, _("Fix breaches"), _("Fix"))
        self.kinds = {key: configured(QCheckBox(title), checked=True) for key, title in _FIX_TITLES.items()}
        self.may_split = configured(QCheckBox(_("&Split cues that cannot be mended otherwise")), checked=True)
        self.add(_("Mend"), self.kinds["gaps"], row(*self.kinds.values(), STRETCH, spacing=16))
        self.add("", self.may_split)
        self.add_frames_choice(video_rate)
        self.add_language_choice()
        for box in (*self.kinds.values(), self.may_split):
            box.toggled.connect(self.refresh_soon)
        if session.document.settings.template:
            timing_boxes = [box for key, box in self.kinds.items() if KINDS_BY_NAME[key] != LINE_KINDS]
            for box in (*timing_boxes, self.may_split):
                configured(box, checked=False, enabled=False)
            self.note(_("The template's cues and times are locked, so only line breaks can be mended."))
        self.note(_("The wording, breaches that you accepted and lines that you broke stay as they are."))
        self.first_field = self.list

    def mend(self, document: Document) -> Patch:
        ticked = (key for key, box in self.kinds.items() if box.isChecked())
        kinds = frozenset(kind for key in ticked for kind in KINDS_BY_NAME[key])
        return fix_breaches(document, self.languages, FixOptions(kinds, self.may_split.isChecked()))


class RecutDialog(_MendingDialog):
    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, video_rate: FrameRate | None
    ) -> None:
        super().__init__(parent, session, selection, _("Cut again"), _("Cut again"))
        self.profiles = profile_box(_("Profile"), session.document.settings.profile)
        self.profiles.currentIndexChanged.connect(self._follow_profile)
        self.add(_("&Profile"), self.profiles)
        self.add_frames_choice(video_rate)
        self.add_language_choice()
        self.note(_("The wording is kept. Signs, dialogues and cues that you broke or accepted stay whole."))

    def mend(self, document: Document) -> Patch:
        return recut(document, self.languages, self.profiles.currentData())

    def _follow_profile(self) -> None:
        self.suggest_frames(self.profiles.currentData())
        self.refresh_soon()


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

    def set_point(self, number: int, at_ms: int) -> None:
        self.number.setValue(number)
        self.time.setText(format_time(at_ms, self._rate))

    def _show_cue(self) -> None:
        start = format_time(self._start_ms, self._rate)
        self._now.setText(_("which now starts at {time}").format(time=start))
        self.time.setText(start)
        self.time.selectAll()


class SyncDialog(PreviewDialog):
    def __init__(
        self, parent: QWidget, session: ProjectSession, selection: Selection, playhead_ms: int | None
    ) -> None:
        starts_ms = [cue.start_ms for cue in session.document.cues(selection.language)]
        if len(starts_ms) < 2:
            raise TalkcueError(_("Two points need at least two cues."))
        super().__init__(parent, session, selection, _("Synchronise"), _("Synchronise"))
        rate = session.document.settings.frame_rate
        self.points = _PointFields(starts_ms, 1, rate), _PointFields(starts_ms, len(starts_ms), rate)
        for title, point in zip((_("&First start"), _("&Second start")), self.points, strict=True):
            self.add(title, point.time, point.layout)
            point.time.textChanged.connect(self.refresh_soon)
        if playhead_ms is not None and selection.cue:
            self._offer_playhead(session.document.index(selection.cue) + 1, len(starts_ms), playhead_ms)
        self.add_language_choice()
        self.note(
            _("Type when each cue should start, or a change such as +1.5. All others move in proportion.")
        )

    def make_patch(self, document: Document) -> Patch:
        points = list(filter(None, (fields.point() for fields in self.points)))
        return syncing.sync(document, self.languages, points) if points else Patch()

    def _offer_playhead(self, number: int, cue_count: int, at_ms: int) -> None:
        """Add a button that makes the current cue and the playhead the point for their half of the file."""
        time = format_time(at_ms, self.session.document.settings.frame_rate)
        title = _("Start cue {number} at the &playhead, {time}").format(number=number, time=time)
        point = self.points[0] if 2 * number <= cue_count else self.points[1]
        self.to_playhead = QPushButton(title, autoDefault=False)
        self.to_playhead.clicked.connect(lambda: point.set_point(number, at_ms))
        self.add("", self.to_playhead, row(self.to_playhead, STRETCH))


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
