"""Shows what is still unfinished, and asks which languages and formats to write."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from talkcue import languages
from talkcue.document.model import Document, Origin
from talkcue.editing.source_lock import is_source_locked
from talkcue.errors import TalkcueError
from talkcue.frame_rate import COMMON_RATES, FrameRate, Timecode
from talkcue.i18n import _, pgettext
from talkcue.review.export_checks import ExportRemark, export_checklist
from talkcue.subtitles.fitting import frame_rate_of
from talkcue.subtitles.formats.fit_times import ASSUMED_RATE
from talkcue.subtitles.formats.programme_start import parse_start_timecode
from talkcue.subtitles.formats.registry import DEFAULT_FORMAT, offered_formats, writable_formats, writer_for
from talkcue.subtitles.without_labels import project_without_labels
from talkcue.text.spelling import Speller
from talkcue_app import preferences
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.dialogs.export_checklist import ExportChecklist
from talkcue_app.editor.dialogs.export_forecast import ExportForecast
from talkcue_app.editor.dialogs.export_plan import ExportChoices, ExportPlan, ExportPlanner, VideoChoice
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.fields.formats import box_grid, format_boxes
from talkcue_app.ui.choosers import PathField, may_replace
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import STRETCH, button, combo_box, configured, label, row, set_options

if TYPE_CHECKING:
    from talkcue.media.video_clock import VideoClock

_MOST_FORECAST_LINES = 3
_USUAL_START_HOURS = (0, 1, 10)  # of a programme's time codes


class ExportDialog(FormDialog):
    """Once it is confirmed, it has a `plan`. If a remark closes it instead, that is the `chosen_remark`."""

    burn_style_asked = Signal(str)  # with the language that is to be burnt in

    def __init__(
        self,
        parent: QWidget,
        session: ProjectSession,
        spellers: Mapping[str, Speller] | None,
        *,
        has_video: bool,
        clock: "VideoClock | None" = None,
    ) -> None:
        super().__init__(parent, _("Export"), _("Export"))
        self.plan = ExportPlan()
        self.chosen_remark: ExportRemark | None = None
        self._session = session
        document = session.document
        self._remarks = export_checklist(document, session.current_queue().stops, spellers)
        self._spellers = spellers  # None while the dictionaries are loading
        self._are_checks_complete = True
        self._gaps_in_checks: Mapping[str, Sequence[str]] = {}
        self._opened_formats = {header.format for header in document.headers.values()}
        self._usual_formats = set(preferences.text("export/formats").split())
        self._videos = _video_choices(document.languages) if has_video else {}
        speech_alone, self._omissions = project_without_labels(document)
        self._forecast_with_labels = ExportForecast(document)
        self._forecast_without_labels = ExportForecast(speech_alone, numbered_as=document)
        self._forecaster = Worker(call_on_interface_thread, on_failure=self.show_problem)

        self.summary = label(bold=True, wrap=True)
        self.checklist = ExportChecklist()
        usual = _usual_languages(document)
        self.languages = {
            code: _tick_box(languages.title(code), ticked=code in usual) for code in document.languages
        }
        self.formats = self._format_boxes()
        self.frame_rate = combo_box(_("Frame rate"), ())  # which is filled when a format needs it
        self._only_rates: tuple[FrameRate, ...] | None = None  # to which that list is limited, once filled
        self.start_timecode = combo_box(_("Start time code"), _start_options(self._opened_formats, clock))
        self.losses = _forecast_box()
        self.bilingual = QCheckBox(_("Also &bilingual files, with the source under each translation"))
        self.labels = _tick_box(_("&Sound labels and speakers' names"), ticked=True)
        self.bom = _tick_box(_("Byte-order &mark, for older players"), ticked=preferences.is_on("export/bom"))
        self.video = combo_box(_("Video"), [(pgettext("video", "None"), None), *self._videos.items()])
        self.burn_style = button(_("S&tyle…"), self._ask_for_burn_style)
        self.folder = PathField(_("Folder"), self._browse, session.export_folder or session.folder)
        self.name = configured(QLineEdit(session.name), accessibleName=_("Name"))
        self.replace_originals = QCheckBox()
        self._lay_out()
        self.file_names = self.note("")
        self._connect()
        self._show_forecast()
        self._show_file_names()

    @property
    def is_forecasting(self) -> bool:
        return bool(self._forecaster.tasks)

    def done(self, result: int) -> None:
        self._forecaster.close(wait=False)
        super().done(result)

    def accept(self) -> None:
        if self.chosen_remark:
            return  # this is the Enter that chose it
        if self.attempt(self._make_plan) and may_replace(self, self.plan.paths):
            self._remember_choices()
            super().accept()

    def follow_checks(self, gaps: Mapping[str, Sequence[str]], *, are_complete: bool) -> None:
        """Give no all-clear while the translations are unchecked, and list what is found when they are.

        `gaps` says, for each language, what was left unchecked.
        """
        if (gaps, are_complete) == (self._gaps_in_checks, self._are_checks_complete):
            return
        self._gaps_in_checks, self._are_checks_complete = gaps, are_complete
        if are_complete:
            self._renew_remarks()
        self._show_forecast()

    def follow_spellers(self, spellers: Mapping[str, Speller] | None) -> None:
        """List the misspellings, once the dictionaries have loaded."""
        if spellers != self._spellers:
            self._spellers = spellers
            self._renew_remarks()
            self._show_forecast()

    def _renew_remarks(self) -> None:
        stops = self._session.current_queue().stops
        self._remarks = export_checklist(self._session.document, stops, self._spellers)

    @property
    def _forecast(self) -> ExportForecast:
        return self._forecast_with_labels if self.labels.isChecked() else self._forecast_without_labels

    def _format_boxes(self) -> dict[str, QCheckBox]:
        """Return a box for each format on offer. The usual ones are ticked, and the project's own."""
        offered = offered_formats(self._opened_formats)
        own = {format.name for format in offered} & self._opened_formats
        ticked = (own | self._usual_formats) or {DEFAULT_FORMAT.name}
        return format_boxes(offered, ticked)

    def _lay_out(self) -> None:
        first_language = self.languages[self._session.document.settings.language]
        self.body.insertWidget(0, self.summary)
        self.body.insertWidget(1, self.checklist, 1)
        self.add(_("&Languages"), first_language, box_grid(self.languages.values()))
        self.add(_("&Formats"), self.formats[DEFAULT_FORMAT.name], box_grid(self.formats.values()))
        self._timecode_row = row(self.frame_rate, self.start_timecode)
        self.add(_("F&rame rate"), self.frame_rate, self._timecode_row)
        self.form.addRow("", row(self.labels, self.bom, STRETCH))
        if not self._omissions:
            self.labels.hide()
        self.form.addRow("", self.losses)
        self.add("", self.bilingual)
        self.form.setRowVisible(self.bilingual, bool(self._session.document.settings.targets))
        video_row = row(self.video, self.burn_style)
        video_row.setStretchFactor(self.video, 1)
        self.add(_("&Video"), self.video, video_row)
        self.form.setRowVisible(video_row, bool(self._videos))
        self.add(_("F&older"), self.folder, self.folder.with_button)
        self.add(_("&Name"), self.name)
        self.add("", self.replace_originals)
        self.setMinimumWidth(680)

    def _connect(self) -> None:
        self.checklist.remark_chosen.connect(self._close_for_remark)
        for box in (*self.languages.values(), *self.formats.values(), self.bilingual, self.replace_originals):
            box.toggled.connect(self._show_file_names)
        for box in (*self.languages.values(), *self.formats.values(), self.bilingual, self.labels):
            box.toggled.connect(self._show_forecast)
        self.frame_rate.activated.connect(self._show_forecast)
        self.start_timecode.activated.connect(self._show_forecast)
        self.video.currentIndexChanged.connect(self._show_file_names)
        self.name.textChanged.connect(self._show_file_names)
        self.folder.textChanged.connect(self._show_file_names)

    def _browse(self) -> str:
        return QFileDialog.getExistingDirectory(self, _("Export to"), self.folder.text())

    def _ask_for_burn_style(self) -> None:
        self.burn_style_asked.emit(self.video.currentData().burnt_language)

    def _close_for_remark(self, remark: ExportRemark) -> None:
        self.chosen_remark = remark
        self.reject()

    def _planner(self) -> ExportPlanner:
        choices = ExportChoices(
            folder=self.folder.path or self._session.folder,
            name=self.name.text().strip(),
            languages=_ticked(self.languages),
            formats=_ticked(self.formats),
            video=self.video.currentData(),
            bilingual=self.bilingual.isChecked(),
            labels=self.labels.isChecked(),
            bom=self.bom.isChecked(),
            frame_rate=self.frame_rate.currentData() if self._counts_frames() else None,
            start_timecode=self.start_timecode.currentData(),
            replaces_originals=self.replace_originals.isChecked(),
        )
        return ExportPlanner(self._session.document, self._session.folder, choices)

    def _make_plan(self) -> None:
        """Set `plan`. Raises TalkcueError if it has no files, or they have no valid name."""
        self.plan = self._planner().plan()
        name = self.name.text().strip()
        if not name or "/" in name or "\\" in name:
            raise TalkcueError(_("Give the files a name, without a slash in it."))
        if not self.plan.paths:
            raise TalkcueError(_("Choose at least one language and one format."))
        self._forecaster.wait()
        if self._forecast.obstacles(self.plan):
            self.checklist.setFocus()
            raise TalkcueError(
                _("A format cannot hold the cues at the top of the list: mend them, or untick it.")
            )

    def _remember_choices(self) -> None:
        only_for_this_project = self._opened_formats - self._usual_formats
        usual = [format for format in _ticked(self.formats) if format not in only_for_this_project]
        preferences.remember("export/formats", " ".join(usual))
        preferences.switch("export/bom", on=self.plan.bom)
        self._session.export_folder = self.folder.path

    def _show_file_names(self) -> None:
        self.problem.hide()  # it was about the earlier choices
        video = self.video.currentData()
        self.burn_style.setVisible(bool(video and video.burnt_language))
        planner = self._planner()
        names = ", ".join(path.name for path in planner.plan().paths)
        self.file_names.setText(_("Writes {files}").format(files=names) if names else _("Writes nothing"))
        originals = ", ".join(path.name for path in planner.originals_in_the_way())
        escaped = originals.replace("&", "&&")  # a lone one would mark a shortcut
        self.replace_originals.setText(_("&Write over the original: {files}").format(files=escaped))
        self.form.setRowVisible(self.replace_originals, bool(originals))

    def _counts_frames(self) -> bool:
        return any(writer_for(format).counts_frames for format in _ticked(self.formats))

    def _offer_frame_rates(self) -> None:
        """Show the list of rates while a format needs one. It starts at the project's, or its video's.

        A format that has rates of its own, and is the only one to count frames, gets just those.
        """
        writers = [writer_for(format) for format in _ticked(self.formats)]
        limits = {writer.only_rates for writer in writers if writer.counts_frames}
        only_rates = next(iter(limits)) if len(limits) == 1 else ()
        if limits and only_rates != self._only_rates:
            own, self._only_rates = frame_rate_of(self._session.document) or ASSUMED_RATE, only_rates
            rates = list(only_rates or dict.fromkeys((*COMMON_RATES, own)))
            set_options(self.frame_rate, ((str(rate), rate) for rate in rates), None)
            self.frame_rate.setCurrentIndex(rates.index(own) if own in rates else 0)
        self.form.setRowVisible(self._timecode_row, self._counts_frames())
        self.start_timecode.setVisible(any(writer.takes_start_timecode for writer in writers))

    def _show_forecast(self) -> None:
        self._offer_frame_rates()
        plan = self._planner().plan()
        self._forecaster.cancel()
        if not self._forecast.is_ready(plan):
            title, prepare = _("Trying the ticked formats"), partial(self._forecast.prepare, plan)
            self._forecaster.start(Task(title, prepare, on_done=self._show_forecast))
            self.summary.setText(f"{title}…")
            return
        self._show_remarks(self._forecast.obstacles(plan))
        lines = self._forecast.sentences(plan)
        if not plan.labels:
            lines.insert(0, self._omissions.describe())
        self.losses.setPlainText("\n".join(lines))
        self.form.setRowVisible(self.losses, bool(lines))
        self.checklist.set_compact(bool(lines))

    def _show_remarks(self, obstacles: Sequence[ExportRemark]) -> None:
        ticked = _ticked(self.languages)
        remarks = [remark for remark in self._remarks if remark.language in ticked]
        self.checklist.show_remarks(remarks, obstacles)
        if obstacles:
            self.summary.setText(_("A ticked format cannot hold some cues. Double-click one to go to it."))
        else:
            self.summary.setText(" ".join(self._summary_sentences(ticked, has_remarks=bool(remarks))))

    def _summary_sentences(self, codes: Sequence[str], *, has_remarks: bool) -> Iterator[str]:
        if not self._session.document.recognised.finished:
            yield _("Recognition has not reached the end.")
        if not self._are_checks_complete:
            yield _("The check of the translations has not finished.")
        if has_remarks:
            yield _("Some cues may need you first. Double-click one to go to it, or export as it is.")
        elif self._are_checks_complete:
            yield _("No cue is stale, empty or against the rules, and no stop or translation is unreviewed.")
        for code in codes:
            yield from self._gaps_in_checks.get(code, ())
        if self._spellers is None:
            yield _("The spelling check has not finished.")
        elif unchecked := [languages.name(code) for code in codes if code not in self._spellers]:
            yield _("There is no spelling dictionary for {languages}.").format(languages=", ".join(unchecked))


def _video_choices(codes: Sequence[str]) -> dict[str, VideoChoice]:
    """Return the kinds of video that can be written, by their titles."""
    choices = {
        _("MKV with a subtitle track for each language"): VideoChoice(".mkv"),
        _("MP4 with a subtitle track for each language"): VideoChoice(".mp4"),
    }
    for code in codes:
        title = _("MP4 with {language} burnt in").format(language=languages.name(code))
        choices[title] = VideoChoice(".mp4", burnt_language=code)
    return choices


def _start_options(
    opened_formats: Collection[str], clock: "VideoClock | None"
) -> list[tuple[str, Timecode | None]]:
    """Return the time codes that the video may start at. An opened file's comes first, then the video's."""
    starts = [Timecode(hours, 0, 0, 0) for hours in _USUAL_START_HOURS]
    if clock and clock.start:
        with suppress(TalkcueError):  # it counts a frame that slower rates lack
            starts = list(dict.fromkeys([parse_start_timecode(str(clock.start)), *starts]))
    options = [(_("Video starts at {timecode}").format(timecode=start), start) for start in starts]
    for format in writable_formats():
        if format.name in opened_formats and writer_for(format.name).takes_start_timecode:
            return [(_("{format} starts as the original did").format(format=format.title), None), *options]
    return [*options]


def _forecast_box() -> QPlainTextEdit:
    """Return a few lines that scroll, so that many formats do not push the buttons off a small screen."""
    box = configured(QPlainTextEdit(), readOnly=True, tabChangesFocus=True, accessibleName=_("What changes"))
    box.setFixedHeight((_MOST_FORECAST_LINES + 1) * box.fontMetrics().lineSpacing())
    return box


def _usual_languages(document: Document) -> Sequence[str]:
    """Return the languages to deliver. A client has their own template already, unless it was corrected."""
    words = (word for cue in document.cues(document.settings.language) for word in cue.words)
    is_as_sent = is_source_locked(document) and not any(word.origin is Origin.TYPED for word in words)
    return document.settings.targets if is_as_sent else document.languages


def _tick_box(title: str, *, ticked: bool) -> QCheckBox:
    return configured(QCheckBox(title), checked=ticked)


def _ticked(boxes: Mapping[str, QCheckBox]) -> list[str]:
    return [key for key, box in boxes.items() if box.isChecked()]
