"""The function that the learning window runs in the engine's process."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from talkcue.files.io import replacing
from talkcue.job import Job
from talkcue.pipeline import Engine


@dataclass(frozen=True, slots=True)
class Learnt:
    """What came of learning, in words."""

    is_saved: bool  # not if nothing helped
    gain: str
    details: Sequence[str]


def learn(engine: Engine, job: Job, paths: Sequence[Path], client: str, output: Path) -> Iterator[Learnt]:
    """Learn from a client's projects, or from the person's own, and save the adaptation if it helps."""
    from talkcue.learning import report  # the models' libraries stay out of the window's process
    from talkcue.learning.training import TrainingOptions, train_speech
    from talkcue.recognition.adaptation.storage import to_bytes

    trial = train_speech(engine, paths, job, TrainingOptions(client=client))
    if trial.kept:
        with replacing(output) as aside:
            aside.write_bytes(to_bytes(trial.adaptation))
    gain = report.gain(trial) if trial.kept else report.nothing_helped()
    yield Learnt(bool(trial.kept), gain, report.details(trial))
