"""Voice activity detection: how likely each step of audio is to be speech, however quiet it is."""

from functools import cache
from typing import Any

import numpy as np

from talkcue.compute.onnx_session import onnx_session
from talkcue.media.audio import Samples, normalise_level
from talkcue.system.paths import package_dir

_CONTEXT_SAMPLES = 64  # of the previous step, which the model is given before each step


class SpeechDetector:
    """Silero's detector, which is fed consecutive stretches of one recording."""

    def __init__(self) -> None:
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros((1, _CONTEXT_SAMPLES), np.float32)

    def __call__(self, steps: Samples) -> Samples:
        """Return the probability that each step is speech."""
        return self.on_normalised(normalise_level(steps))

    def on_normalised(self, steps: Samples) -> Samples:
        """Return the same for steps whose level is normalised already, as a short stretch's must be."""
        contexts = np.concatenate([self._context, steps[:, -_CONTEXT_SAMPLES:]])
        self._context = contexts[-1:]
        inputs = {"input": np.hstack([contexts[:-1], steps]), "h": self._hidden, "c": self._cell}
        output, self._hidden, self._cell = _silero().run(["speech_probs", "hn", "cn"], inputs)
        probabilities: Samples = output.reshape(-1)
        return probabilities


@cache
def _silero() -> Any:
    # Read from the package's folder, because importing it would load torch and set its thread count.
    return onnx_session((package_dir("silero_vad") / "data" / "silero_vad_16k_sequence.onnx").read_bytes())
