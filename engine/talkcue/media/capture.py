"""Sound from one or two inputs, mixed, that carries on by itself after an input is lost."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from talkcue.errors import TalkcueError
from talkcue.media.microphones import RATE, Input, Microphone, inputs, why_none
from talkcue.media.speech import Samples

DEFAULT = ""  # names whichever input the system prefers
_MIX_S, _WATCH_S = 0.04, 1.0
_LOOK_AGAIN_S = 10  # while another input works, since looking interrupts it
_MOST_SKEW = RATE // 3  # samples by which one input may run ahead of the other


class Capture:
    """Calls `on_sound` on a thread of its own. Any thread may read `available`, `levels` and `problem`."""

    def __init__(self, on_sound: Callable[[Samples], None], names: Sequence[str] = (DEFAULT,)) -> None:
        self.available: Sequence[Input] = ()
        self.opened = threading.Event()  # set once there has been a first try
        self._on_sound, self._names = on_sound, tuple(names)
        self._open: Mapping[str, Microphone] = {}
        self._failures: Mapping[str, str] = {}
        self._ever_open: set[str] = set()
        self._looked = time.monotonic()
        self._asked_to_look = False
        self._wake, self._closing = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=work, name="capture", daemon=True) for work in (self._watch, self._mix)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def levels(self) -> list[float]:
        """From 0 to 1, for each chosen input."""
        return [each.level if each else 0.0 for each in map(self._open.get, self._names)]

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    @property
    def problem(self) -> str | None:
        """What the operator should put right. It goes when they have."""
        if failure := next(filter(None, map(self._failures.get, self._names)), None):
            return failure
        main = self._open.get(self._names[0])  # a second is often switched off until there is a question
        if main and main.is_muted and not main.input.is_loopback:
            return f"“{main.input.name}” gives only silence: it is muted, or Talkcue lacks permission."
        return None

    def choose(self, names: Sequence[str]) -> None:
        self._names = tuple(names)
        self._wake.set()

    def look_again(self) -> None:
        """Find devices that were plugged in since. It interrupts the sound for a moment."""
        self._asked_to_look = True
        self._wake.set()

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        for thread in self._threads:
            thread.join()

    def _watch(self) -> None:
        while not self._closing.is_set():
            try:
                self._mend(self._names)
            except TalkcueError as error:
                self._failures = dict.fromkeys(self._names, str(error))
            self.opened.set()
            self._wake.wait(_WATCH_S * (3 if self._open and not self._failures else 1))
            self._wake.clear()
        self._close_unless(lambda name, microphone: False)

    def _mend(self, names: Sequence[str]) -> None:
        self._close_unless(lambda name, microphone: name in names and not microphone.is_lost)
        due = not self._open or (
            names[0] not in self._open and time.monotonic() - self._looked > _LOOK_AGAIN_S
        )
        served = any(
            microphone.input.source for microphone in self._open.values()
        )  # their list is never stale
        look = (self._asked_to_look or (due and self.opened.is_set())) and not served
        if look:
            self._close_unless(lambda name, microphone: False)
            self._looked = time.monotonic()
        self._asked_to_look = False
        self.available = available = inputs(look_again=look)
        # A sound server moves an unplugged input's listeners to another input, without a word.
        if sources := {each.source for each in available if each.source}:
            self._close_unless(lambda name, microphone: microphone.input.source in sources)
        failures = {}
        for name in names:
            try:
                self._connect(name, available)
            except TalkcueError as error:
                failures[name] = str(error)
        self._failures = failures

    def _connect(self, name: str, available: Sequence[Input]) -> None:
        # What the computer plays is never heard unless it is asked for by name.
        fitting = (each for each in available if (each.name == name if name else not each.is_loopback))
        chosen, current = next(fitting, None), self._open.get(name)
        if current and chosen and current.input.source != chosen.source:  # the system's default has changed
            self._close_unless(lambda other, microphone: other != name)
        elif current:
            return
        if chosen is None:
            title = f"“{name}”" if name else "The microphone"
            if name in self._ever_open:
                raise TalkcueError(f"{title} was unplugged: Talkcue carries on when it is back.")
            raise TalkcueError(f"{title} is not connected." if name else why_none())
        self._open = {**self._open, name: Microphone(chosen)}
        self._ever_open.add(name)

    def _close_unless(self, keep: Callable[[str, Microphone], bool]) -> None:
        before = self._open
        self._open = {name: microphone for name, microphone in before.items() if keep(name, microphone)}
        for name in before.keys() - self._open.keys():
            before[name].close()

    def _mix(self) -> None:
        held: dict[Microphone, Samples] = {}
        while not self._closing.wait(_MIX_S):
            nothing = np.zeros(0, np.float32)
            held = {
                each: np.concatenate([held.get(each, nothing), each.take()]) for each in self._open.values()
            }
            mixed, rests = mix(list(held.values()))
            held = dict(zip(held, rests, strict=True))
            if len(mixed):
                self._on_sound(mixed)


def mix(sounds: Sequence[Samples]) -> tuple[Samples, list[Samples]]:
    """The sum of as much as all have, and the rest of each. One that falls far behind is taken as silent."""
    least, most = min(map(len, sounds), default=0), max(map(len, sounds), default=0)
    mixed = np.zeros(most if most - least > _MOST_SKEW else least, np.float32)
    for sound in sounds:
        mixed[: len(sound)] += sound[: len(mixed)]
    return mixed, [sound[len(mixed) :] for sound in sounds]
