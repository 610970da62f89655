"""The live models in a process of their own, where no other work can hold them up or crash them.

From there they can also neither freeze the screen nor end the recording.
"""

from functools import partial

from talkcue.document.model import Document, Recognised, Settings
from talkcue.document.patch import Patch
from talkcue.job import Job
from talkcue.live.backend import LocalBackend
from talkcue.live.caption_step import CaptionStep
from talkcue.media.audio import Samples
from talkcue.pipeline import Engine
from talkcue_app.background.consent import OnRequest
from talkcue_app.background.host_process import HostProcess


class RemoteBackend:
    """A `LiveBackend` that passes each call on to a `LocalBackend` in another process."""

    def __init__(
        self, device: str = "auto", translator: str | None = None, on_request: OnRequest | None = None
    ) -> None:
        self.process = HostProcess(
            partial(_make_backend, device, translator), niceness=0, on_request=on_request
        )

    def begin(self, job: Job, settings: Settings, start_ms: int) -> Recognised:
        return self.process.call(job, LocalBackend.begin, settings, start_ms)

    def use_glossary(self, job: Job, settings: Settings) -> None:
        self.process.call(job, LocalBackend.use_glossary, settings)

    def recognise(self, job: Job, samples: Samples, then_stop: bool) -> CaptionStep:
        return self.process.call(job, LocalBackend.recognise, samples, then_stop)

    def translate(self, job: Job, settings: Settings, text: str, start: str | None) -> str:
        return self.process.call(job, LocalBackend.translate, settings, text, start)

    def translate_cues(self, job: Job, document: Document) -> Patch:
        return self.process.call(job, LocalBackend.translate_cues, document)


def _make_backend(device: str, translator: str | None) -> LocalBackend:
    return LocalBackend(Engine(device, translator, quick=True))
