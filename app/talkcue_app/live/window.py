"""The operator's window. It reports in a banner, and never opens a dialog by itself."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from talkcue.capture import microphones
from talkcue.capture.process import Capture
from talkcue.document.model import Settings
from talkcue.i18n import _
from talkcue.job import Job, Progress
from talkcue.live.audience.screen import Screen
from talkcue.live.awake import keep_awake
from talkcue.live.correcting.desk import CorrectionDesk
from talkcue.live.event_log import EventLog
from talkcue.live.event_setup import SavedEvent
from talkcue.live.events import Event, FinishedEvent
from talkcue.live.playback import FilePlayback
from talkcue.live.session import LiveSession
from talkcue.media import audio
from talkcue.models.plan import plan_to_caption
from talkcue.subtitles.time_notation import clock_time
from talkcue_app import preferences
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.background.live_backend import RemoteBackend
from talkcue_app.background.progress_text import progress_text
from talkcue_app.fields.glossary_dialog import GlossaryDialog
from talkcue_app.live.audience import Audience
from talkcue_app.live.banner import Banner
from talkcue_app.live.check_runner import CheckRunner
from talkcue_app.live.choices import Choices, open_event
from talkcue_app.live.desk_panel import DeskPanel
from talkcue_app.live.download_offer import DownloadOffer
from talkcue_app.live.setup_tabs import SetupTabs
from talkcue_app.live.talk_tab import TalkTab
from talkcue_app.live.views import CaptionView
from talkcue_app.ui import theme
from talkcue_app.ui.icons import application_icon
from talkcue_app.ui.registry import Commands, Registry
from talkcue_app.ui.widgets import STRETCH, button, column, label, panel, row

_POLL_MS = 80
_SAVE_MS = 1000
_CHOOSING_MS = 1500  # before the models are fetched, so that a language ticked by mistake costs nothing
_SIZE = QSize(1200, 640)


@dataclass(frozen=True, slots=True)
class LiveOptions:
    """What the command line can set, beyond the operator's choices."""

    captions: bool = True
    media: Path | None = None  # played in place of the microphone, as soon as the models are ready
    log: EventLog | None = None
    device: str = "auto"
    translator: str | None = None


class LiveWindow(QMainWindow):
    """Runs a live session, whose state it polls.

    After Stop it closes, and `finished` gives the last talk's project, or else its recording.
    """

    finished = Signal(Path)
    _noticed = Signal(str)  # these four come from the session's threads
    _withdrawn = Signal(str)
    _download_requested = Signal(DownloadRequest)
    _talk_saved = Signal(FinishedEvent)

    def __init__(self, choices: Choices, options: LiveOptions, event: SavedEvent | None = None) -> None:
        """Open with the `event`, or else with the one that the choices name."""
        event = event or open_event(choices.event)
        super().__init__()
        theme.apply(preferences.text("theme", "system"))
        self.choices = choices
        self.saved_event = event
        self.is_closed = False
        self.captions = Screen()
        self.audience = Audience(self, self.captions, choices)
        self._options = options
        self._backend = RemoteBackend(options.device, options.translator, self._download_requested.emit)
        self._progress: Progress | None = None
        self.banner = Banner()
        self.download_offer = DownloadOffer()
        self._check = CheckRunner(self._backend)
        self._unsaved_talks = 0  # including the one that is running
        self._command_error = ""
        self._choosing = QTimer(self, singleShot=True, interval=_CHOOSING_MS)
        self._awake = ExitStack()
        self._open_session()
        self._playback: FilePlayback | None = None
        self.capture = None if options.media else Capture(self._feed, choices.inputs)
        self._install_commands()
        self._build()
        self._connect_signals()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self._saving_timer = QTimer(self, interval=_SAVE_MS)
        self._saving_timer.timeout.connect(lambda: self.saved_event.save())
        self._saving_timer.start()
        self._prepare_models()
        self._refresh()

    @property
    def is_running(self) -> bool:
        return self.session.talk is not None

    @property
    def is_saving(self) -> bool:
        """Whether the last talk has been stopped, and its files are not yet complete."""
        return self._unsaved_talks > 0 and not self.is_running

    def start_talk(self) -> None:
        """Start a talk, in place of any that is running."""
        self._check.stop()
        settings = self._next_settings()
        self.session.also_wanted = settings.targets if settings and self._options.log else ()
        self.session.start(self.talk_tab.recording_path(), settings, self._options.media)
        self.banner.withdraw(self._command_error)
        if not self._unsaved_talks:
            self._awake.enter_context(keep_awake())
        self._unsaved_talks += 1
        self.talk_tab.title.clear()
        self.audience.set_wanted(settings is not None)
        self.choices.remember()
        if self._options.log:
            self._options.log.start()

    def stop_talk(self) -> None:
        self.session.stop()
        if not self.session.is_ready:
            self._job.cancel()  # a download is not waited for

    def toggle_pause(self) -> None:
        self.session.is_paused = not self.session.is_paused

    def clear_screen(self) -> None:
        self.session.clear()

    def edit_glossary(self) -> None:
        """Show the event's glossary, in a dialog in which Pause and Clear still work."""
        file_name = _("{name} glossary").format(name=self.saved_event.name).strip() + ".csv"
        dialog = GlossaryDialog(self, self.saved_event.setup.settings, preferences.last_folder() / file_name)
        dialog.addActions([self.registry["live.pause"], self.registry["live.clear"]])
        if dialog.run():
            self.desk_panel.desk.set_glossary(dialog.glossary())
            self.saved_event.save()
            self._prepare_models()

    def toggle_check(self) -> None:
        if self._check.is_running:
            self._check.stop()
        else:
            self._check.start(self.saved_event.setup.settings)

    def choose_event(self, name: str) -> None:
        """Go over to another event. Its page is off, as when the window opens."""
        event = open_event(name)
        self.saved_event.save()
        self.saved_event, former = event, self.tabs
        former.page.stop()
        self.session.spellings = ()
        self.session.clear([])
        self.desk_panel.desk = CorrectionDesk(self.session, event)
        self._build_tabs()
        self._side.replaceWidget(former, self.tabs)
        former.deleteLater()
        self.tabs.event_tab.name.setFocus()
        self.choices.remember()
        self._follow_languages()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Close. If a talk is running, stop it instead, and close once it is saved."""
        if self._unsaved_talks:
            self.stop_talk()
            event.ignore()
        elif not self.is_closed:
            self.is_closed = True
            for timer in (self._timer, self._saving_timer, self._choosing):
                timer.stop()
            self._check.stop()
            self.saved_event.save()
            self.hide()
            self.audience.close()
            self.tabs.page.stop()
            self.choices.remember()
            if source := self.capture or self._playback:
                source.close()
            self._close_session()

    # Building the window

    def _install_commands(self) -> None:
        self.registry = Registry(self, self._show_command_error)
        self.registry.install(_commands(), lambda: self)
        self.registry.install(_desk_commands(), lambda: self)
        self.registry.apply_keys_and_icons()
        self.menuBar().hide()
        for window in (self, self.audience.overlay, self.audience.projector):
            window.addActions([self.registry[command] for command in self.registry])

    def _build(self) -> None:
        self.buttons = {
            command: button("", self.registry[command].trigger, primary=command == "live.start")
            for command in (each.id for each in _commands().all)
        }
        self.time = label(scale=1.6)
        self.state = label(tone="muted")
        self.state.setMinimumWidth(1)  # a long title must not widen the window
        heading = column(row(*self.buttons.values(), STRETCH, self.time), self.state)
        self.desk_panel = DeskPanel(CorrectionDesk(self.session, self.saved_event))
        self.preview = CaptionView(self.captions)
        self.talk_tab = TalkTab(self.choices, self._options.captions)
        self._build_tabs()
        captions = column(self.desk_panel, self.preview)
        captions.setStretch(0, 1)
        self._captions_side = panel(captions)
        # At the side, so that a banner moves no word that is being aimed at.
        self._side = column(self.download_offer, self.banner, self.tabs)
        self._side.setStretch(2, 1)
        columns = row(self._captions_side, self._side, spacing=18)
        columns.setStretch(0, 1)
        body = column(heading, columns, margin=14, spacing=10)
        body.setStretch(1, 1)
        self.setCentralWidget(panel(body))
        self.setWindowTitle(_("Live captions – Talkcue"))
        self.setWindowIcon(application_icon())
        self.resize(_SIZE.boundedTo(self.screen().availableSize()) if self._options.captions else QSize(0, 0))
        self.tabs.bar.setCurrentIndex(0 if self._options.captions else 1)
        self.buttons["live.start"].setFocus(Qt.FocusReason.OtherFocusReason)

    def _build_tabs(self) -> None:
        self.choices.event = self.saved_event.name
        self.tabs = SetupTabs(self.saved_event, self.talk_tab, self.choices, self.captions, self.audience)
        tab = self.tabs.event_tab
        tab.event_chosen.connect(
            lambda name: self.registry.perform(_("Event"), lambda: self.choose_event(name))
        )
        tab.languages_changed.connect(self._choosing.start)
        tab.glossary_wanted.connect(self.registry["live.glossary"].trigger)
        tab.check_wanted.connect(self.toggle_check)

    def _connect_signals(self) -> None:
        self._noticed.connect(self._show_notice)
        self._download_requested.connect(self.download_offer.ask)
        self.download_offer.agreed.connect(self._prepare_models)
        self._withdrawn.connect(self.banner.withdraw)
        self._talk_saved.connect(self._on_talk_saved)
        self._choosing.timeout.connect(self._follow_languages)
        self.desk_panel.announced.connect(lambda: self.audience.set_wanted(True))
        self.talk_tab.captions.toggled.connect(self._prepare_models)
        if capture := self.capture:
            self.talk_tab.inputs_changed.connect(lambda: capture.choose(self.choices.inputs))
            self.talk_tab.rescan_requested.connect(capture.rescan)

    # The session

    def _open_session(self) -> None:
        self._job = Job(self._note_progress, self._noticed.emit, on_withdrawn=self._withdrawn.emit)
        rate = audio.RATE if self._options.media else microphones.RATE
        self.session = LiveSession(self._backend, self.captions, rate, self._job, self._on_event)

    def _close_session(self) -> None:
        self._job.cancel()
        self._backend.process.close()
        self.session.close()

    def _next_settings(self) -> Settings | None:
        """Return the settings for the next talk, or None if it is only to be recorded."""
        return self.saved_event.setup.settings if self.talk_tab.captions.isChecked() else None

    def _follow_languages(self) -> None:
        """Before a talk, the notices are about the models, and so go with the languages."""
        if not self._unsaved_talks:
            self.banner.dismiss_notices()
        self._prepare_models()

    def _prepare_models(self) -> None:
        self._check.stop()
        settings = self._next_settings()
        self.download_offer.hide()
        if settings and not (self._unsaved_talks or self.is_closed):
            catalogue_targets = () if self._options.translator else settings.targets
            self.download_offer.plan = plan_to_caption(settings.language, catalogue_targets)
            self.session.prepare(settings)

    def _feed(self, samples: audio.Samples) -> None:
        """Pass audio to the present session, since a source outlasts a session that was cancelled."""
        self.session.feed(samples)

    def _note_progress(self, progress: Progress) -> None:
        self._progress = progress

    def _on_event(self, event: Event) -> None:
        if self._options.log:
            self._options.log.write(event)
        if isinstance(event, FinishedEvent):
            self._talk_saved.emit(event)

    def _on_talk_saved(self, files: FinishedEvent) -> None:
        """After the last talk, hand it over and close. If it left no files, get ready for another."""
        self._unsaved_talks -= 1
        if self._unsaved_talks:
            return
        self._awake.close()
        if result := files.project or files.recording:
            self.audience.set_wanted(False)  # before the editor appears
            self.finished.emit(result)
            self.close()
        else:
            self._close_session()
            self._open_session()
            self.desk_panel.desk = CorrectionDesk(self.session, self.saved_event)
            self._prepare_models()

    def _drive_playback(self) -> None:
        """If a file stands in for the microphone, start once the models are ready, and stop at its end."""
        if self._playback:
            if self._playback.ended.is_set() and self.is_running:
                self.stop_talk()
        elif self._options.media and (self.is_running or self._has_all_models()):
            if not self.is_running:
                self.registry["live.start"].trigger()
            self._playback = FilePlayback(self._options.media, self._feed)

    def _has_all_models(self) -> bool:
        """The session counts as ready without a translator that the operator has yet to agree to."""
        return self.session.is_ready and self.download_offer.isHidden()

    # Showing the state

    def _refresh(self) -> None:
        self._drive_playback()
        self._refresh_buttons()
        talk = self.session.talk
        self.talk_tab.next_talk_note.setVisible(self.is_running)
        self._captions_side.setVisible(self._has_captions())
        self.desk_panel.refresh()
        is_idle = not self._unsaved_talks
        can_check = is_idle and self._has_all_models() and not self._choosing.isActive()
        self.tabs.event_tab.refresh(is_idle=is_idle, can_check=can_check, is_checking=self._check.is_running)
        self.tabs.event_tab.check_report.setText(self._check.report)
        self.time.setText(clock_time(talk.recording.duration_ms if talk else 0))
        self.state.setText(self._state_text())
        if self.capture:
            self.talk_tab.show_inputs(self.capture.available, self.capture.levels)
        self.banner.refresh(self._problems())

    def _show_notice(self, text: str) -> None:
        if not self.download_offer.stands_for(text):
            self.banner.add_notice(text)

    def _show_command_error(self, text: str) -> None:
        """Show why a command failed, in place of why the last one did."""
        self.banner.withdraw(self._command_error)
        self._command_error = text
        self.banner.add_notice(text)

    def _refresh_buttons(self) -> None:
        self.registry.refresh()
        for command, each in self.buttons.items():
            action, keys = self.registry[command], self.registry.keys(command)
            resumes = command == "live.pause" and self.session.is_paused
            title = _("Resume") if resumes else action.text()
            each.setText(f"{title}  ({keys})" if keys else title)
            each.setEnabled(action.isEnabled())
        self.buttons["live.start"].setVisible(not self.is_running)
        self.buttons["live.stop"].setVisible(self.is_running)

    def _has_captions(self) -> bool:
        """Return whether the running talk has captions, or else whether the next will."""
        talk = self.session.talk
        return talk.settings is not None if talk else self.talk_tab.captions.isChecked()

    def _problems(self) -> Iterator[str]:
        """Yield what is wrong at present. Unlike a notice, a problem goes when it has been put right."""
        talk = self.session.talk
        recording = talk.recording if talk else None
        parts = (self.capture, self._playback, recording, self.audience, self.tabs.page, self.saved_event)
        for source in (*parts, self._options.log):
            if source and source.problem:
                yield source.problem

    def _state_text(self) -> str:
        talk = self.session.talk
        if self.is_saving:
            return _("Saving the talk…")
        if self.session.is_paused:
            return _("Paused: nothing is captioned or recorded.")
        if self._has_captions() and not (self.session.is_ready if talk else self._has_all_models()):
            is_asking = self.download_offer.isVisibleTo(self)
            loading = _("The captions need a download first.") if is_asking else progress_text(self._progress)
            return _("Recording. {progress}").format(progress=loading) if talk else loading
        if talk is None:
            return _("Ready.")
        state = _("Captioning and recording “{title}”") if talk.settings else _("Recording “{title}”")
        return state.format(title=talk.recording.path.stem)


def _commands() -> Commands[LiveWindow]:
    def is_running(window: LiveWindow) -> bool:
        return window.is_running

    def is_idle(window: LiveWindow) -> bool:
        return not (window.is_running or window.is_saving)

    commands: Commands[LiveWindow] = Commands(_("&Live"))
    commands.add("live.start", _("Start"), "F5", enabled=is_idle)(LiveWindow.start_talk)
    commands.add("live.stop", _("Stop"), "Shift+F5", enabled=is_running)(LiveWindow.stop_talk)
    commands.add("live.pause", _("Pause"), "F6", enabled=is_running)(LiveWindow.toggle_pause)
    commands.add("live.clear", _("Clear"), "F7", enabled=is_running)(LiveWindow.clear_screen)
    commands.add("live.next", _("Next talk"), "F8", enabled=is_running)(LiveWindow.start_talk)
    return commands


def _desk_commands() -> Commands[LiveWindow]:
    """Return the commands that have no button in the heading."""
    commands: Commands[LiveWindow] = Commands(_("&Live"))

    @commands.add("live.correct", _("Correct a word"), "F2", enabled=lambda window: window.session.transcript)
    def correct(window: LiveWindow) -> None:
        window.activateWindow()
        window.desk_panel.transcript.select_last_word()

    @commands.add("live.message", _("Type a message"), "F4")
    def type_message(window: LiveWindow) -> None:
        window.activateWindow()
        window.desk_panel.message.setFocus()

    @commands.add("live.undo", _("Undo"), "Ctrl+Z", enabled=lambda window: window.desk_panel.desk.can_undo)
    def undo(window: LiveWindow) -> None:
        window.desk_panel.undo()

    commands.add("live.glossary", _("Glossary"), "F3")(LiveWindow.edit_glossary)
    return commands
