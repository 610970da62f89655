"""The functions with which the editor has the engine's process check translations."""

from collections.abc import Iterator, Sequence

from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import meaning_model
from talkcue.models.status import is_at_hand
from talkcue.pipeline import Engine
from talkcue.translate.content.coverage import Coverage


def check_translations(
    engine: Engine, job: Job, document: Document, languages: Sequence[str]
) -> Iterator[tuple[Patch, Coverage]]:
    """Yield a patch for the flags of each language. Nothing is downloaded, so that no stop waits for that."""
    source = document.settings.language
    for language in languages:
        proofreader = engine.proofreader(source, language, job, may_download=False)
        yield proofreader.flag(document, job), proofreader.coverage(source)


def fetch_encoder(engine: Engine, job: Job, source: str, target: str) -> Iterator[str]:
    """Download the sentence encoder if it is lacking, and then yield its name.

    A failure is raised, so that the warning stays for longer than the notice of its cause.
    """
    entry = meaning_model(source, target)
    if entry and not is_at_hand(entry):
        if engine.proofreader(source, target, job).coverage(source).lacks_encoder:
            message = _("To have translations checked for unrelated text, download {model} in View > Models.")
            raise TalkcueError(message.format(model=entry.short_name))
        yield entry.id
