"""Live captions with no window: on standard output, and on the page if it is asked for."""

import io
import signal
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from talkcue.capture import microphones
from talkcue.capture.mixer import DEFAULT_INPUT
from talkcue.capture.process import Capture
from talkcue.capture.wav_writer import new_recording_path, recordings_dir
from talkcue.document.model import Word
from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.live.audience.address import one_off_key
from talkcue.live.audience.mask import MaskedStream
from talkcue.live.audience.mask_list import terms_in
from talkcue.live.audience.page import PageServer
from talkcue.live.audience.screen import Screen
from talkcue.live.awake import keep_awake
from talkcue.live.backend import LiveBackend, load_models
from talkcue.live.correcting.desk import CorrectionDesk
from talkcue.live.event_log import EventLog
from talkcue.live.event_setup import SavedEvent
from talkcue.live.events import Event, FinishedEvent, RecognitionEvent, TranslationEvent
from talkcue.live.playback import FilePlayback
from talkcue.live.session import LiveSession
from talkcue.media import audio
from talkcue.text.sentences import STOPS
from talkcue_app.background.live_backend import RemoteBackend
from talkcue_app.cli.console import console_job, say
from talkcue_app.cli.live_commands import TypedCommands

_POLL_S = 0.05


def run_headless(args: Namespace, event: SavedEvent, log: EventLog | None) -> int:
    """Caption one talk, until its file ends or the user interrupts, and return the exit status."""
    event.save()
    screen = Screen()
    screen.style = event.setup.look
    screen.set_mask(terms_in(event.setup.masked))
    path = new_recording_path((args.output or recordings_dir()).absolute(), args.title)
    backend = RemoteBackend(args.device, args.translator)
    with ExitStack() as stack:
        stack.callback(backend.process.close)
        if args.page or args.room:
            port = event.setup.port if args.port is None else args.port
            key = stack.enter_context(one_off_key(port)) if args.event is None else event.setup.key
            stack.enter_context(_serve_page(screen, key, port, args.room))
        talk = _HeadlessTalk(backend, screen, event, log, has_captions=not args.no_captions)
        inputs = tuple(dict.fromkeys(args.microphone or [DEFAULT_INPUT]))
        succeeded = talk.run(path, args.input, inputs, takes_commands=args.commands)
    return 0 if succeeded else 1


@contextmanager
def _serve_page(screen: Screen, key: str, port: int, open_to_room: bool) -> Iterator[None]:
    """Serve the captions as a web page, and say where it is."""
    hosts = []
    if open_to_room:
        from talkcue_app.live.network import room_hosts  # loads Qt

        hosts = room_hosts()
    with closing(PageServer(screen, key, port, open_to_room=open_to_room)) as page:
        say(_("For OBS: {address}").format(address=f"{page.address()}?obs"))
        if not hosts:
            say(_("For reading on this computer: {address}").format(address=page.address()))
        for host in hosts:
            say(_("For phones: {address}").format(address=page.address(host)))
            say(_qr_code(page.address(host)))
        yield


def _qr_code(address: str) -> str:
    import segno  # only a page that is open to the room needs it

    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, compact=True)
    return drawing.getvalue()


class _HeadlessTalk:
    """Records one talk and, if it `has_captions`, captions it."""

    def __init__(
        self,
        backend: LiveBackend,
        screen: Screen,
        event: SavedEvent,
        log: EventLog | None,
        *,
        has_captions: bool,
    ) -> None:
        self._backend = backend
        self._screen = screen
        self._event = event
        self._settings = settings = event.setup.settings if has_captions else None
        self._log = log
        self._printer = CaptionPrinter(screen, prints_speech=settings is not None and not settings.targets)
        self._finished = FinishedEvent(None, None)
        self._job = Job(on_notice=say)

    def run(self, path: Path, media: Path | None, inputs: Sequence[str], *, takes_commands: bool) -> bool:
        """Record the file `media`, or else the named inputs, to `path`. Return whether all went well."""
        rate = audio.RATE if media else microphones.RATE
        watched: list[_MayFail] = [self._event]
        playback = None
        with ExitStack() as stack:
            stack.callback(self._printer.flush)
            session = LiveSession(self._backend, self._screen, rate, self._job, self._on_event)
            stack.callback(session.close)
            if self._settings:  # the log has every translation, and standard output the first
                session.also_wanted = self._settings.targets[: None if self._log else 1]
            if media is None:  # first, so that a missing microphone is named before any model is loaded
                watched.append(stack.enter_context(_open_inputs(session, inputs)))
            self._load_models()
            stack.enter_context(keep_awake())
            session.start(path, self._settings, media)
            assert session.talk
            recording = session.talk.recording
            say(_("Recording to {path}. Press Ctrl+C to stop.").format(path=path))
            if media:
                playback = stack.enter_context(closing(FilePlayback(media, session.feed)))
                watched.append(playback)
            watched.append(recording)
            if self._log:
                self._log.start()
                watched.append(self._log)
            stop = playback.ended if playback else threading.Event()
            stack.enter_context(_set_on_interrupt(stop))
            commands = (
                TypedCommands(CorrectionDesk(session, self._event), self._event) if takes_commands else None
            )
            _attend_until(stop, watched, commands)

        for written in (self._finished.recording, self._finished.project):
            if written:
                say(_("Wrote {path}").format(path=written))
        result = self._finished.project if self._settings else self._finished.recording
        return result is not None and not recording.problem and not (playback and playback.problem)

    def _load_models(self) -> None:
        """Load the models before the talk starts, with their progress on the console."""
        if self._settings:
            job = replace(self._job, on_progress=console_job().on_progress)
            load_models(self._backend, self._settings, job)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, FinishedEvent):
            self._finished = event
            return
        if self._log:
            self._log.write(event)
        self._printer.print_event(event)


class CaptionPrinter:
    """Prints the first translation or, with `prints_speech`, committed words. It masks as the screen does."""

    def __init__(self, screen: Screen, *, prints_speech: bool) -> None:
        self._masked = MaskedStream(screen.mask)
        self._screen = screen
        self._prints_speech = prints_speech
        self._is_at_line_start = True
        self._reported_causes: set[str] = set()

    def print_event(self, event: Event) -> None:
        if isinstance(event, TranslationEvent) and event.is_final:
            if event.language in self._screen.languages[1:2]:
                self._print(self._masked.feed(event.text + "\n"))
        elif isinstance(event, RecognitionEvent) and self._prints_speech:
            self._print(self._masked.feed("".join(map(self._laid_out, event.committed))))

    def flush(self) -> None:
        """Print the words that were held back in case they began a masked phrase."""
        self._print(self._masked.flush())

    def _laid_out(self, word: Word) -> str:
        """Return the word with what stands around it. Each sentence and each speaker starts a line."""
        before = "\n" if word.spacing == "\n" and not self._is_at_line_start else ""
        self._is_at_line_start = word.text.endswith(STOPS)
        return before + word.text + ("\n" if self._is_at_line_start else " ")

    def _print(self, text: str) -> None:
        try:
            print(text, end="", flush=True)
        except OSError as error:
            if cause(error) not in self._reported_causes:
                self._reported_causes.add(cause(error))
                message = _("The captions cannot be printed: {cause}. The talk goes on.")
                say(message.format(cause=cause(error)))


class _MayFail(Protocol):
    @property
    def problem(self) -> str | None:
        """What is wrong at present, as a sentence."""


@contextmanager
def _open_inputs(session: LiveSession, names: Sequence[str]) -> Iterator[Capture]:
    """Feed the named inputs to the session. Raises TalkcueError if they cannot be opened."""
    with closing(Capture(session.feed, names)) as capture:
        capture.opened.wait()
        if capture.problem:
            raise TalkcueError(capture.problem)
        yield capture


@contextmanager
def _set_on_interrupt(stop: threading.Event) -> Iterator[None]:
    """Have Ctrl+C, or a request to terminate, set the event rather than end the program."""
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            former_handler = signal.signal(number, lambda _number, _frame: stop.set())
            stack.callback(signal.signal, number, former_handler)
        yield


def _attend_until(stop: threading.Event, parts: Sequence[_MayFail], commands: TypedCommands | None) -> None:
    """Wait for `stop`. Meanwhile run any commands, and say when a problem arises or is over."""
    reported: list[str | None] = [None] * len(parts)
    has_stopped = False
    while not has_stopped:
        has_stopped = stop.wait(_POLL_S)
        if commands:
            commands.run_waiting()
        problems = [part.problem for part in parts]
        for part, before, now in zip(parts, reported, problems, strict=True):
            if now != before:
                say(
                    now
                    or (_("The event is saved.") if isinstance(part, SavedEvent) else _("The sound is back."))
                )
        reported = problems
