"""What is known of each model before it is downloaded, and which models can do a task.

The catalogue is two files in `talkcue_resources`: models.toml, which explains the fields, and
translators.toml, which ranks the translation models for each pair of languages. Reading it touches neither
the models' folders nor the network.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from talkcue import languages
from talkcue.i18n import _
from talkcue.language_tags import base_language, fallbacks, same_language
from talkcue.languages import LanguagePair
from talkcue_resources import read_toml

_CONVERTED_SHARE = 0.5  # a translator's size in int8, at most, as a share of its 16-bit weights


class ModelTask(StrEnum):
    """What a model can be asked to do. The values are those of `tasks` in the catalogue."""

    RECOGNITION = "recognition"
    LIVE_CAPTIONS = "live-captions"
    RESCORING = "rescoring"  # weighing the recognised words as text, at best quality
    LANGUAGE_ID = "language-id"
    SPEECH_TRANSLATION = "speech-translation"
    PUNCTUATION = "punctuation"
    PUNCTUATION_TRAINING = "punctuation-training"
    MEANING = "meaning"  # comparing a translation with its source
    TRANSLATION = "translation"


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """One model, for speech, punctuation or translation. models.toml explains the fields."""

    id: str
    purpose: str = ""  # in the user's language
    licence: str = ""
    tasks: frozenset[ModelTask] = frozenset()
    languages: frozenset[str] = frozenset()
    family: str = ""
    backend: str = ""
    variable: str = ""
    quicker: str = ""
    rough_from: str = ""
    request: str = ""
    memory_megabytes: int = 0
    words_per_minute: int = 0
    revision: str = "main"
    files: tuple[str, ...] = ()
    weights: tuple[str, ...] = ()
    megabytes: int = 0
    prepare: str = ""
    prepared_megabytes: int = 0
    folder: str = ""
    is_custom: bool = False  # named by the user, and not in the catalogue
    # What messages call it. A translator's depends on the pair of languages that it was asked for.
    title: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", self.id)

    @property
    def short_name(self) -> str:
        """The id without its maker, which the `models` command accepts too."""
        return self.id.rpartition("/")[2]

    @property
    def is_translator(self) -> bool:
        return ModelTask.TRANSLATION in self.tasks

    @property
    def is_language_model(self) -> bool:
        """Whether it is one of the catalogue's chat models. A user's own tells that only once it is open."""
        return self.family == "language-model"

    def knows(self, *tags: str) -> bool:
        """Return whether all the languages are among its own, whatever their variants."""
        return self.languages.issuperset(map(base_language, tags))

    def is_rough_from(self, source: str) -> bool:
        """Return whether it is only a last resort for translating from the language."""
        return base_language(source) == self.rough_from

    @property
    def pattern_sets(self) -> list[tuple[str, ...]]:
        """The sets of glob patterns of which any one is a whole download, the preferred set first."""
        return [(*self.files, weights) for weights in self.weights] or [self.files]


@cache
def entries() -> Mapping[str, CatalogueEntry]:
    """Return every model by its id: those of models.toml in the file's order, and then the translators."""
    table = read_toml("models.toml")
    families = table.pop("families")
    found = [_read_entry(model, fields, families) for model, fields in table.items()]
    found = [replace(entry, title=_(entry.title), purpose=_(entry.purpose)) for entry in found]
    return {entry.id: entry for entry in (*found, *_translator_entries())}


def models_for(task: ModelTask, language: str = "") -> tuple[CatalogueEntry, ...]:
    """Return the best model for a task in a language, followed by its fallback models.

    The best is the first in the catalogue that knows the language, or the first of all if no language is
    given. Only later models of its own family are its fallbacks.
    """
    able = [entry for entry in entries().values() if task in entry.tasks]
    if language:
        able = [entry for entry in able if base_language(language) in entry.languages]
    return tuple(entry for entry in able if entry.family == able[0].family)


def meaning_model(source: str, target: str) -> CatalogueEntry | None:
    """Return the sentence encoder that knows both languages, if there is one."""
    return next(
        (
            entry
            for entry in models_for(ModelTask.MEANING, source)
            if base_language(target) in entry.languages
        ),
        None,
    )


def languages_for(task: ModelTask) -> tuple[str, ...]:
    """Return the languages in which some model can do the task, in the order of their English names."""
    known = {code for entry in entries().values() if task in entry.tasks for code in entry.languages}
    return tuple(code for code in languages.codes() if code in known)


def recognised_languages() -> tuple[str, ...]:
    """Return the languages whose speech some model recognises, in the order of their English names."""
    return languages_for(ModelTask.RECOGNITION)


def is_first_choice(entry: CatalogueEntry) -> bool:
    """Tell whether the model is the best for some task in some language, or for some pair of languages."""
    if entry.is_translator:
        rankings: Sequence[Sequence[CatalogueEntry]] = [translators_for(*pair) for pair in translated_pairs()]
    else:
        rankings = [models_for(task, language) for task in entry.tasks for language in ("", *entry.languages)]
    return any(ranking and ranking[0].id == entry.id for ranking in rankings)


def substitute(entry: CatalogueEntry, model: str) -> CatalogueEntry:
    """Return the entry for `model`, a hub id or a folder that the user names in place of `entry`."""
    known = entries().get(model)
    if known and known.family == entry.family and known.backend == entry.backend:
        return known
    return replace(entry, id=model, title=model, revision="main", megabytes=0, folder="", is_custom=True)


def with_override(ranking: Sequence[CatalogueEntry]) -> tuple[CatalogueEntry, ...]:
    """Return the ranking, or only the user's model if the best entry's environment variable names one."""
    if ranking and ranking[0].variable:
        model = os.environ.get(ranking[0].variable)
        if model:
            return (substitute(ranking[0], model),)
    return tuple(ranking)


def translated_pairs() -> tuple[LanguagePair, ...]:
    """Return the pairs of languages that translators.toml ranks models for."""
    return tuple(_target_tokens())


def ranked_pair(source: str, target: str) -> LanguagePair | None:
    """Return the nearest of `translated_pairs`, such as English into "zh-Hant" for "en-GB" into "zh-TW"."""
    pairs = product(fallbacks(source), fallbacks(target))
    return next((pair for pair in pairs if pair in _target_tokens()), None)


def translators_for(source: str, target: str) -> tuple[CatalogueEntry, ...]:
    """Return the models that translate the pair directly, best first.

    A model's environment variable replaces that model alone, since the others serve other pairs too. The
    first language model translates the pairs that the others cannot, even by way of English.
    """
    if needs_language_model(source, target):
        default = language_models()[0]
        return (default,) if default.knows(source, target) and not same_language(source, target) else ()
    return tuple(dict.fromkeys(with_override([entry])[0] for entry in _ranked_entries(source, target)))


def language_models() -> tuple[CatalogueEntry, ...]:
    """Return the chat models that translate, the smallest first."""
    return tuple(entry for entry in entries().values() if entry.is_language_model)


def needs_language_model(source: str, target: str) -> bool:
    """Return whether translators.toml has no way from `source` into `target`."""
    steps = {(base_language(source), "en"), ("en", base_language(target))} - {("en", "en")}
    return not steps <= _target_tokens().keys()


def quicker_first(ranking: Sequence[CatalogueEntry]) -> tuple[CatalogueEntry, ...]:
    """Return the ranking for work that cannot wait, in which a slow model comes after its quicker one."""
    reordered: list[CatalogueEntry] = []
    for entry in ranking:
        if entry.quicker:
            reordered.append(quicker_of(entry))
        reordered.append(entry)
    return tuple(dict.fromkeys(reordered))


def quicker_of(entry: CatalogueEntry) -> CatalogueEntry:
    """Return the smaller translator that comes with a slow one."""
    return replace(entries()[entry.quicker], title=_("the quick translator"))


def translator(model: str) -> CatalogueEntry:
    """Return the entry for a translation model: the catalogue's, or one for any other hub id or folder."""
    by_short_name = {entry.short_name.casefold(): entry for entry in language_models()}
    known = entries().get(model) or (None if Path(model).is_dir() else by_short_name.get(model.casefold()))
    if known and known.is_translator:
        return known
    return _read_entry(model, {"is_custom": True}, _translators_file()["families"])


def target_token(model: str, source: str, target: str) -> str:
    """Return what names the target language to a Marian model of several, without ">>" and "<<"."""
    return _ranking(source, target).get(model, "")


def _read_entry(model: str, own_fields: dict[str, Any], families: Sequence[dict[str, Any]]) -> CatalogueEntry:
    """Make an entry. A field that it lacks comes from the first family that matches its id and has one."""
    fields: dict[str, Any] = {"family": model}
    for family in reversed(families):
        if model.startswith(family["starts"]):
            fields |= family
    fields |= own_fields
    fields.pop("starts", None)
    fields["tasks"] = frozenset(map(ModelTask, fields.get("tasks", ())))
    fields["languages"] = frozenset(fields.get("languages", "").split())
    fields["files"] = tuple(fields["files"])
    fields["weights"] = tuple(fields.get("weights", ()))
    return CatalogueEntry(model, **fields)


def _translator_entries() -> list[CatalogueEntry]:
    """Return an entry for each model that translators.toml ranks, in the order of their purposes."""
    pairs_of_model: dict[str, list[LanguagePair]] = {}
    for pair, models in _target_tokens().items():
        for model in models:
            pairs_of_model.setdefault(model, []).append(pair)
    found = []
    for model, pairs in pairs_of_model.items():
        entry = _read_entry(model, {"purpose": _translator_purpose(pairs)}, _translators_file()["families"])
        title = _translator_title(*pairs[0]) if len(pairs) == 1 else _("the translator for several languages")
        prepared_megabytes = round(entry.megabytes * _CONVERTED_SHARE)
        found.append(replace(entry, title=title, prepared_megabytes=prepared_megabytes))
    return sorted(found, key=lambda entry: entry.purpose)


def _translator_title(source: str, target: str) -> str:
    message = _("the {source} to {target} translator")
    return message.format(
        source=languages.name(base_language(source)), target=languages.name(base_language(target))
    )


@cache
def _ranked_entries(source: str, target: str) -> tuple[CatalogueEntry, ...]:
    ranking = _ranking(source, target)
    return tuple(replace(entries()[model], title=_translator_title(source, target)) for model in ranking)


def _translator_purpose(pairs: Sequence[LanguagePair]) -> str:
    sources = sorted({languages.name(source) for source, _target in pairs})
    targets = sorted({languages.name(base_language(target)) for _source, target in pairs})
    message = _("Translation: {sources} → {targets}")
    return message.format(sources=", ".join(sources), targets=", ".join(targets))


def _ranking(source: str, target: str) -> dict[str, str]:
    pair = ranked_pair(source, target)
    return _target_tokens()[pair] if pair else {}


@cache
def _target_tokens() -> dict[LanguagePair, dict[str, str]]:
    """Return, for each pair of languages, its models' ids in order of rank, each with its target token."""
    table = _translators_file()
    rankings = {}
    for code in languages.with_variants(languages.codes()):
        for pair, section in ((("en", code), "from_english"), ((code, "en"), "into_english")):
            if code in table[section]:
                rankings[pair] = dict(map(_parse_ranked, table[section][code]))
    return rankings


def _parse_ranked(text: str) -> tuple[str, str]:
    """Split an item such as "en-zlw pol" into the model's full id and its target token."""
    name, _space, token = text.partition(" ")
    model = name if "/" in name else _translators_file()["default_prefix"] + name
    return model, token


@cache
def _translators_file() -> dict[str, Any]:
    return read_toml("translators.toml")
