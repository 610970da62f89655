"""Chooses, opens and checks the models for a pair of languages."""

import pkgutil
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from talkcue import languages
from talkcue.caches.disk import check_verdicts
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import same_language
from talkcue.models import catalogue
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.fallback import InvalidModel, NoneUsable, open_best
from talkcue.models.language_models import offer_for
from talkcue.models.prepare import ConversionFailed
from talkcue.models.translation_routes import NoModel, route
from talkcue.translate.backends.server.config import Server
from talkcue.translate.known_answers import gives_known_answers
from talkcue.translate.model import TranslationModel
from talkcue.translate.translator import Translator
from talkcue.translate.variants import VariantCopier, variant_notices

# As a verdict is stored beside the model. Change them with the known answers, so that it is tested again.
_VALID, _INVALID = "passed", "failed"


class ModelOpener(Protocol):
    """What a catalogue entry's `backend` names, which is usually the model's class."""

    def __call__(
        self, entry: CatalogueEntry, folder: Path, source: str, target: str, threads: int
    ) -> TranslationModel:
        """Open the model in `folder`, which the entry's `prepare` returned.

        Raise InvalidModel if it cannot be loaded or cannot translate the pair, so that the next is tried.
        """


def open_translator(
    source: str,
    target: str,
    job: Job,
    model: str | CatalogueEntry | Server | None = None,
    threads: int = 0,
    *,
    quick: bool = False,
) -> Translator:
    """Return a translator with the best models that can be had, or with `model`.

    `model` is a hub id, a folder or a server. Without it, a model at hand is used without asking the hub for
    a better one. One that is refused, cannot be converted or loaded, or fails the known-answer check gives
    way to the next. `threads` is how many cores to use; 0 chooses. `quick` is for work that cannot wait, such
    as live captions, and passes over a slow model that has a quicker one.

    `model` may also be the catalogue's entry that the person prefers for all its languages. Unlike one that
    was named for this pair, it is refused if it fails the known-answer check.

    Between two variants of one language the text is copied, and no model or server is used.
    """
    if source != target and same_language(source, target):
        copier = VariantCopier(source, target)
        translator = Translator((copier,), notices=(copier.notice,))
    elif model is None or source == target:
        translator = _open_route(source, target, job, threads, quick)
    elif isinstance(model, Server):
        translator = _open_server(model, source, target, job)
    elif isinstance(model, CatalogueEntry):
        translator = Translator((_open(model, source, target, job, threads, is_named=False),))
    else:
        entry = catalogue.translator(model)
        translator = Translator((_open(entry, source, target, job, threads, is_named=True),))
    translator = replace(translator, notices=(*translator.notices, *variant_notices(translator.models[-1])))
    translator.announce(job)
    return translator


def _open_server(server: Server, source: str, target: str, job: Job) -> Translator:
    from talkcue.translate.backends.server.model import ServerModel  # loads the HTTP client

    notices = () if server.is_local else (server.privacy_notice,)
    return Translator((ServerModel(server, source, target, job),), notices=notices)


def _open_route(source: str, target: str, job: Job, threads: int, quick: bool) -> Translator:
    legs = [_open_best(*pair, job, threads, quick) for pair in route(source, target)]
    models = tuple(model for model, _notice in legs)
    return Translator(models, notices=tuple(notice for _model, notice in legs if notice))


def _open_best(source: str, target: str, job: Job, threads: int, quick: bool) -> tuple[TranslationModel, str]:
    """Return the best model that can be had for the pair and, if it is a fallback, a notice that says so."""
    pair = {"source": languages.name(source), "target": languages.name(target)}
    ranking = catalogue.translators_for(source, target)
    try:
        opened = open_best(
            catalogue.quicker_first(ranking) if quick else ranking,
            lambda entry: _open(entry, source, target, job, threads, is_named=False),
        )
    except NoneUsable as error:
        message = _("No model can be had to translate {source} into {target}. {cause}")
        problem = message.format(**pair, cause=error)
        raise NoModel(problem if quick else f"{problem} {offer_for(source, target)}".rstrip()) from error
    if opened.entry.is_rough_from(source):
        notice = _("Translating {source} into {target} with a translator that mistakes even everyday words.")
    else:
        notice = _("Translating {source} into {target} with a weaker translator.")
    return opened.model, opened.fallback_notice(notice.format(**pair))


def _open(
    entry: CatalogueEntry, source: str, target: str, job: Job, threads: int, *, is_named: bool
) -> TranslationModel:
    """Prepare and open a model, and check it once against the known answers.

    A model that fails raises InvalidModel, unless the user named it: then it is used, with a notice.
    The catalogue's last resort for a language is not checked, since it is known to fail.
    """
    try:
        folder: Path = pkgutil.resolve_name(entry.prepare)(entry, job)
    except ConversionFailed as error:
        raise InvalidModel(str(error)) from error
    open_model: ModelOpener = pkgutil.resolve_name(entry.backend)
    message = _("In a check with known answers, {model} mistranslates simple sentences into {language}.")
    complaint = message.format(model=entry.title, language=languages.name(target))

    verdicts, key = check_verdicts(folder), f"check-{source}-{target}"
    verdict = _VALID if entry.is_rough_from(source) and not is_named else verdicts.get(key)
    if verdict == _INVALID and not is_named:
        raise InvalidModel(complaint)
    try:
        model = open_model(entry, folder, source, target, threads)
        if verdict not in (_VALID, _INVALID):
            verdict = _VALID if gives_known_answers(model, job) else _INVALID
            verdicts.put(key, verdict)
    except MemoryError as error:
        raise InvalidModel(_("There is not enough memory for {model}.").format(model=entry.title)) from error
    except (RuntimeError, ValueError) as error:  # as CTranslate2 reports weights that do not fit together
        message = _("Cannot run {model}: {cause}.")
        raise InvalidModel(message.format(model=entry.title, cause=str(error).rstrip("."))) from error
    if verdict == _INVALID:
        if not is_named:
            raise InvalidModel(complaint)
        job.notice(complaint)
    return model
