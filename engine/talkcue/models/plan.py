"""What a piece of work will download, and what can be freed afterwards, in words for people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from talkcue.i18n import _, capitalised, ngettext
from talkcue.job import Download
from talkcue.language_tags import same_language
from talkcue.languages import LanguagePair
from talkcue.models import needs
from talkcue.models.catalogue import (
    CatalogueEntry,
    ModelTask,
    entries,
    models_for,
    quicker_first,
    quicker_of,
    translators_for,
    with_override,
)
from talkcue.models.disk_space import size_text
from talkcue.models.fallback import in_order_of_use
from talkcue.models.hub.refusals import was_refused
from talkcue.models.language_models import running_costs_of
from talkcue.models.status import freeable_bytes, is_at_hand, status_of
from talkcue.models.translation_routes import has_model, route

Ranking = tuple[CatalogueEntry, ...]  # models that can take each other's place, the best first


@dataclass(frozen=True, slots=True)
class DownloadPlan:
    """The work needs one model of each of `rankings`. It needs those of `if_in_doubt` for some recordings."""

    rankings: tuple[Ranking, ...] = ()
    if_in_doubt: tuple[Ranking, ...] = ()

    def __or__(self, other: "DownloadPlan") -> "DownloadPlan":
        return DownloadPlan(self.rankings + other.rankings, self.if_in_doubt + other.if_in_doubt)

    @property
    def lacking(self) -> list[Ranking]:
        """The rankings for which a model has to be downloaded."""
        return [ranking for ranking in dict.fromkeys(self.rankings) if _lacking_of(_likely_order(ranking)[0])]

    @property
    def models(self) -> set[str]:
        """The ids of all that `text` accounts for, and so of all that a person agrees to by it."""
        rankings = (*self.rankings, *self.if_in_doubt)
        awaited = [ranking for ranking in rankings if _lacking_of(_likely_order(ranking)[0])]
        return {each.id for ranking in awaited for entry in ranking for each in _lacking_of(entry)}

    @property
    def text(self) -> str:
        """The sentences that say what will be downloaded. There are none if every model is here."""
        orders = [_likely_order(ranking) for ranking in self.lacking]
        lacking = list(dict.fromkeys(entry for order in orders for entry in _lacking_of(order[0])))
        sentences = [_sizes_text(lacking)] if lacking else []
        sentences += [running_costs_of(entry) for entry in lacking if entry.is_language_model]
        larger = [
            _missing_bytes(_lacking_of(fallback))
            for first, *fallbacks in orders
            for fallback in fallbacks
            if _missing_bytes(_lacking_of(fallback)) > _missing_bytes(_lacking_of(first))
        ]
        if larger:
            warning = _("If a translator is not available, one of up to {size} takes its place.")
            sentences.append(warning.format(size=size_text(max(larger))))
        for ranking in self.if_in_doubt:
            if extra := [entry for entry in _lacking_of(_likely_order(ranking)[0]) if entry not in lacking]:
                message = _("Only if it is in doubt which language is spoken, it will download {models}.")
                sentences.append(message.format(models=_listed(extra)))
        return " ".join(sentences)


def plan_to_recognise(language: str, quality: str = "fast") -> DownloadPlan:
    """Return the plan for speech in the language. One that is yet to be detected is taken for English."""
    rankings = [
        with_override([entry])
        for entry in needs.needed_to_recognise(language or "en", quality)
        if ModelTask.PUNCTUATION not in entry.tasks  # recognition keeps the speech model's own
    ]
    return DownloadPlan(tuple(rankings), (with_override(models_for(ModelTask.LANGUAGE_ID)),))


def plan_to_translate(
    language: str, targets: Iterable[str], chosen: CatalogueEntry | None = None
) -> DownloadPlan:
    """Return the plan for translating on this computer. `chosen` is a language model that goes first."""
    language = language or "en"
    rankings: list[Ranking] = []
    for target in targets:
        if chosen and chosen.knows(language, target) and not same_language(language, target):
            rankings.append((chosen,))
        else:
            rankings += [translators_for(*pair) for pair in _pairs(language, target)]
    return DownloadPlan(tuple(rankings))


def plan_to_caption(language: str, targets: Iterable[str]) -> DownloadPlan:
    """Return the plan for live captions, which pass over a slow translator that has a quicker one."""
    rankings = [with_override(models_for(ModelTask.LIVE_CAPTIONS, language))]
    for target in targets:
        for pair in _pairs(language, target):
            rankings.append(
                tuple(entry for entry in quicker_first(translators_for(*pair)) if not entry.quicker)
            )
    return DownloadPlan(tuple(filter(None, rankings)))


def request_text(download: Download) -> str:
    """Return the sentences that ask for a download which no plan foresaw."""
    entry = entries()[download.model]
    message = _("{model} has to be downloaded first: {size}, under the licence {licence}.")
    title, size = capitalised(download.title), size_text(download.size_bytes)
    sentences = [message.format(model=title, size=size, licence=entry.licence)]
    if entry.is_language_model:
        sentences.append(running_costs_of(entry))
    if companions := [each for each in _lacking_of(entry) if each != entry]:
        sentences.append(_("With it comes {models}.").format(models=_listed(companions)))
    return " ".join(sentences)


def worth_freeing() -> list[CatalogueEntry]:
    """Return the speech models whose originals Talkcue has downloaded, and no longer needs."""
    speech_models = (entry for entry in entries().values() if ModelTask.RECOGNITION in entry.tasks)
    return list(filter(freeable_bytes, speech_models))


def freeing_offer(models: Sequence[CatalogueEntry]) -> str:
    """Return the sentences that a person should read before the models' originals are removed."""
    message = _(
        "Talkcue has prepared {models} for this computer, and can free {size} by removing the original "
        "download. It goes on working offline. Using a graphics card would download it again."
    )
    size = size_text(sum(map(freeable_bytes, models)))
    return message.format(models=_joined([entry.title for entry in models]), size=size)


def _pairs(source: str, target: str) -> Sequence[LanguagePair]:
    return route(source, target) if has_model(source, target) else ()


def _likely_order(ranking: Ranking) -> list[CatalogueEntry]:
    """Return the models in the order of use, without those that the hub has refused unless all were."""
    order = in_order_of_use(ranking)
    return [
        entry for entry in order if is_at_hand(entry) or not was_refused(entry.id, entry.revision)
    ] or order


def _lacking_of(entry: CatalogueEntry) -> list[CatalogueEntry]:
    """Return the model and the quicker one that is downloaded with it, as far as they are missing."""
    if not status_of(entry).missing_bytes:
        return []
    return [entry, *_lacking_of(quicker_of(entry))] if entry.quicker else [entry]


def _missing_bytes(models: Iterable[CatalogueEntry]) -> int:
    return sum(status_of(entry).missing_bytes for entry in models)


def _listed(models: Sequence[CatalogueEntry]) -> str:
    return _joined([f"{entry.title} ({size_text(_missing_bytes([entry]))})" for entry in models])


def _joined(phrases: Sequence[str]) -> str:
    *others, last = phrases
    return _("{others} and {last}").format(others=", ".join(others), last=last) if others else last


def _sizes_text(lacking: Sequence[CatalogueEntry]) -> str:
    download_bytes = _missing_bytes(lacking)
    disk_bytes = download_bytes + sum(entry.prepared_megabytes for entry in lacking) * 10**6
    licences = list(dict.fromkeys(entry.licence for entry in lacking))
    message = ngettext(
        "Talkcue first has to download {models}, once. It takes {disk} on disk.",
        "Talkcue first has to download {models}, once. That is {size}, and takes {disk} on disk.",
        len(lacking),
    )
    sizes = message.format(
        models=_listed(lacking), size=size_text(download_bytes), disk=size_text(disk_bytes)
    )
    terms = ngettext("Licence: {licences}.", "Licences: {licences}.", len(licences))
    return f"{sizes} {terms.format(licences=', '.join(licences))}"
