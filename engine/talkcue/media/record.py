"""Records a microphone to a file as it goes.

The file is WAV whose header is brought up to date after every block, so a crash leaves it playable.
"""

import math
import os
import queue
import threading
import time
import wave
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkcue.errors import TalkcueError
from talkcue.files import cause
from talkcue.paths import data_dir

MAX_HOURS = 6  # two channels at 48 kHz then still fit WAV's 4 GB
_METER_DB = 60  # the meter's range below full scale
_STALLED_S = 5
_SILENT_PEAK = 4  # of 32,767: what a muted input's dither reaches
_LOST = "The microphone stopped sending sound; it may have been unplugged."


def microphones() -> tuple[str, ...]:
    """The names of the inputs, with the system's default first."""
    return tuple(device["name"] for device in _inputs())


def new_recording_path() -> Path:
    name = datetime.now().strftime("Recording %Y-%m-%d %H.%M.%S")
    names = (f"{name} ({number}).wav" if number > 1 else f"{name}.wav" for number in count(1))
    return next(path for name in names if not (path := data_dir() / "recordings" / name).exists())


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise TalkcueError("Recording needs the PortAudio library (libportaudio2 on Debian).") from error
    return sounddevice


def _inputs() -> list[dict[str, Any]]:
    library = _sounddevice()
    if not any(device["max_input_channels"] for device in library.query_devices()):
        # PortAudio lists devices only when it starts, and one may have been plugged in since.
        library._terminate()
        library._initialize()
    devices = [
        device
        for device in library.query_devices()
        if device["max_input_channels"] and device["hostapi"] == library.default.hostapi
    ]
    return sorted(devices, key=lambda device: device["index"] != library.default.device[0])


class Recorder:
    """Starts at once. Any thread may read `level` (0 to 1), `duration_ms` and `problem`.

    `problem` is set if recording ends by itself. What came before is in the file, and `stop` returns it.
    """

    def __init__(self, path: Path, device: str | None = None) -> None:
        self.path, self.level, self.duration_ms = path, 0.0, 0
        self.problem: str | None = None
        self._peak = 0
        self._blocks: queue.SimpleQueue[NDArray[np.int16] | None] = queue.SimpleQueue()
        chosen = next((found for found in _inputs() if device in (None, found["name"])), None)
        if chosen is None:
            raise TalkcueError(
                f"The microphone “{device}” is not connected." if device else "No microphone was found."
            )
        # Two channels, because an interface may have the microphone on either; decoding finds the speech.
        self._rate, channels = (
            min(48_000, int(chosen["default_samplerate"])),
            min(2, chosen["max_input_channels"]),
        )
        library = _sounddevice()
        try:
            self._stream = library.InputStream(
                self._rate, 0, chosen["index"], channels, "int16", "high", callback=self._heard
            )
            self._stream.start()
        except library.PortAudioError as error:
            raise TalkcueError(
                f"Cannot open the microphone “{chosen['name']}”: it may be in use or not allowed."
            ) from error
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            self._stream.close()
            raise TalkcueError(f"Cannot write {path}: {cause(error)}.") from error
        self._writer = threading.Thread(target=self._write, args=(channels,), name="recorder", daemon=True)
        self._writer.start()

    def stop(self) -> Path:
        """The recording. One that holds no sound at all is deleted, with a sentence on why."""
        self._finish()
        if self._peak <= _SILENT_PEAK:
            self.path.unlink(missing_ok=True)
            raise TalkcueError(
                self.problem
                or "The microphone gave only silence: it may be muted, or Talkcue may lack permission."
            )
        return self.path

    def discard(self) -> None:
        self._finish()
        self.path.unlink(missing_ok=True)

    def _finish(self) -> None:
        self._stream.stop()
        self._stream.close()
        self._blocks.put(None)
        self._writer.join()

    def _heard(self, block: NDArray[np.int16], *_: object) -> None:
        if self.problem is None:
            self._blocks.put(block.copy())

    def _write(self, channels: int) -> None:
        frames, synced = 0, time.monotonic()
        try:
            with self._file, wave.open(self._file, "wb") as sound:
                sound.setparams((channels, 2, self._rate, 0, "NONE", ""))
                while (block := self._blocks.get(timeout=_STALLED_S)) is not None:
                    sound.writeframes(block.tobytes())
                    frames += len(block)
                    peak = int(np.abs(block, dtype=np.int32).max(initial=1))
                    self._peak, self.duration_ms = max(self._peak, peak), frames * 1000 // self._rate
                    falling = self.level - len(block) / self._rate  # so that a meter polled seldom sees peaks
                    self.level = max(0, falling, 1 + 20 * math.log10(peak / 32768) / _METER_DB)
                    if time.monotonic() - synced > 1:
                        os.fsync(self._file.fileno())
                        synced = time.monotonic()
                    if self.duration_ms >= MAX_HOURS * 3_600_000:
                        self.problem = f"The recording has reached the limit of {MAX_HOURS} hours."
                        break
        except queue.Empty:
            self.problem = _LOST
        except OSError as error:
            self.problem = f"Cannot write {self.path}: {cause(error)}."
        self.level = 0.0
