"""Makes the weights that turn Parakeet's early blocks into vectors which tell voices apart.

    python packaging/make_voices.py CLIP...

Each clip is a few seconds of one person. The shipped file was made from 25 clips of FLEURS (CC BY 4.0), six
each in German, French, Spanish and Portuguese, and one in Chinese. It takes three minutes on one core.

The encoder's output for one voice shifts with the words, the room, and whoever else speaks in its window.
So each clip is played at five speeds, which makes five voices of it, and excerpts are heard in many rooms and
in varying company. Linear discriminant analysis then finds the directions in which voices differ and their
excerpts do not. Those are the first channels. The rest are the blocks' own, which keep the sound of a
speaker's microphone and seat: that misleads in counting people, but helps to tell whose a short word is.
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES
from talkcue.acoustic.parakeet.loading import open_model
from talkcue.acoustic.parakeet.transducer import Transducer
from talkcue.acoustic.parakeet.voices import VOICES_FILE
from talkcue.acoustic.scorer import Floats
from talkcue.job import Job
from talkcue.media.audio import AudioSource, normalise_level, running_max, split_into_steps
from talkcue.media.reader import read_audio
from talkcue.media.vad import SpeechDetector
from talkcue.models.catalogue import ModelTask, models_for
from talkcue.recognition.speakers.clustering import IDENTITY_CHANNELS

BLOCKS = (3, 5)  # counted from 0
WIDTH = 1024
CHANNELS = 256
SPEEDS = (0.82, 0.91, 1.0, 1.1, 1.2)
WINDOWS = 450
WORD_FRAMES = 6
EXCERPT_WEIGHT = 8  # of how excerpts vary, against how words do: more speech averages only the latter out
SHRINKAGE = 0.3
_UNIT = 2 * FRAME_SAMPLES  # a whole number of both frames and steps

Audio = NDArray[np.float64]


def voices_of(clip: Path) -> Iterator[Audio]:
    """Yield the clip's speech at each speed."""
    steps = split_into_steps(np.concatenate(list(read_audio(AudioSource(clip), 0, None, Job()))))
    speech = steps[running_max(SpeechDetector()(steps) > 0.5, 2, 2)].ravel()
    for speed in SPEEDS:
        yield np.fft.irfft(np.fft.rfft(speech), round(len(speech) / speed))


def excerpt_of(voice: Audio, rng: np.random.Generator) -> Audio:
    """Return two to ten seconds of the voice, with a random tone, reverberation and noise."""
    length = min(len(voice) // _UNIT, int(rng.integers(12, 60))) * _UNIT
    start = rng.integers(len(voice) - length + 1)
    pitch = np.linspace(0, 1, length // 2 + 1) ** 0.5
    gains_db = np.interp(pitch, np.linspace(0, 1, 7), rng.normal(0, 3, 7))
    spectrum = np.fft.rfft(voice[start : start + length]) * 10 ** (gains_db / 20)
    if rng.random() < 0.3:
        echoes = rng.normal(size=6000) * np.exp(-np.arange(6000) / rng.uniform(300, 1200))
        echoes *= rng.uniform(0.2, 0.8) / np.linalg.norm(echoes)
        echoes[0] = 1
        spectrum *= np.fft.rfft(echoes, length)
    speech = np.fft.irfft(spectrum)
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=length)) / (pitch + 0.05) ** rng.uniform(0, 2))
    noisy: Audio = speech / speech.std() + noise / noise.std() * 10 ** (-rng.uniform(12, 50) / 20)
    return noisy


def encoded_excerpts(voices: Sequence[Audio]) -> Iterator[tuple[int, Floats]]:
    """Yield the number of each excerpt's voice, and the blocks' output for it as [frame, block, width]."""
    rng = np.random.default_rng(0)
    side_by_side = np.split(np.eye(len(BLOCKS) * WIDTH, dtype=np.float32), len(BLOCKS))
    network = open_model(models_for(ModelTask.RECOGNITION)[0], "cpu", Job()).model.network
    model = Transducer(network.with_voices(dict(zip(BLOCKS, side_by_side, strict=True)), only=True))
    for _window in range(WINDOWS):
        company = rng.choice(len(voices), rng.integers(1, 6), replace=False).tolist()
        excerpts = [excerpt_of(voices[number], rng) for number in company]
        samples = normalise_level(split_into_steps(np.concatenate(excerpts).astype(np.float32))).ravel()
        [frames] = model.voices([samples])
        ends = np.cumsum([len(excerpt) // FRAME_SAMPLES for excerpt in excerpts])
        yield from zip(company, np.split(frames.reshape(-1, len(BLOCKS), WIDTH), ends[:-1]), strict=True)


def discriminants(labels: NDArray[np.int64], excerpts: Sequence[Floats]) -> Audio:
    """Return the [width, channel] directions that best tell the voices apart (Fisher 1936)."""
    means = np.stack([excerpt.mean(axis=0) for excerpt in excerpts])
    voices, own_voice = np.unique(labels, return_inverse=True)
    voice_means = np.stack([means[labels == voice].mean(axis=0) for voice in voices])
    words = [
        word.mean(axis=0) - mean
        for excerpt, mean in zip(excerpts, means, strict=True)
        for word in np.array_split(excerpt, len(excerpt) // WORD_FRAMES)
    ]
    within = np.cov(words, rowvar=False) + EXCERPT_WEIGHT * np.cov(
        means - voice_means[own_voice], rowvar=False
    )
    within += SHRINKAGE * np.diag(np.diag(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    axes = np.linalg.svd((voice_means - voice_means.mean(axis=0)) @ whitening, full_matrices=False).Vh
    directions: Audio = whitening @ axes[:IDENTITY_CHANNELS].T
    return directions


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("clips", type=Path, nargs="+")
    voices = [voice for clip in sorted(parser.parse_args().clips) for voice in voices_of(clip)]
    labels, excerpts = zip(*encoded_excerpts(voices), strict=True)
    deviations = np.concatenate(excerpts).std(axis=0)  # so that the blocks count alike
    directions = discriminants(np.array(labels), [(excerpt / deviations).sum(axis=1) for excerpt in excerpts])
    projection = np.hstack([directions, np.eye(WIDTH, CHANNELS - IDENTITY_CHANNELS)])
    weights = {
        str(block): (projection / deviation[:, None]).astype(np.float16, order="C")
        for block, deviation in zip(BLOCKS, deviations, strict=True)
    }
    VOICES_FILE.parent.mkdir(exist_ok=True)
    save_file(weights, VOICES_FILE)


if __name__ == "__main__":
    main()
