"""Every model that Talkcue may download, and which of them a job needs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from talkcue import languages
from talkcue.i18n import _
from talkcue.models.catalogue import Entry, entries
from talkcue.models.download import refusal_note
from talkcue.translate import catalogue as translators

_CONVERTED_SHARE = 0.5  # at most: int8 of 16-bit weights


@cache
def offers() -> Mapping[str, Entry]:
    """By id, with purposes in the person's language. Translators come last."""
    found = {name: replace(entry, purpose=_(entry.purpose)) for name, entry in entries().items()}
    pairs: dict[str, list[tuple[str, str]]] = {}
    for pair, ranked in _rankings().items():
        for name in ranked:
            pairs.setdefault(name, []).append(pair)
    translating = (_translator(name, its_pairs) for name, its_pairs in pairs.items())
    return found | {entry.id: entry for entry in sorted(translating, key=lambda entry: entry.purpose)}


def was_refused(entry: Entry) -> bool:
    return refusal_note(entry.id, entry.revision).exists()


def first_choices() -> list[Entry]:
    """Without the translators that stand in for others which have not been refused."""
    chosen = {_translator_for(pair).id for pair in _rankings()}
    return [entry for entry in offers().values() if entry.id in chosen or entry.id in entries()]


def needed(language: str, targets: Iterable[str] = (), quality: str = "fast") -> list[Entry]:
    """To recognise speech in `language` and to translate from it."""
    covered = {entry.role for entry in entries().values() if language in entry.languages.split()}
    hearing = [
        offers()[name]
        for name, entry in entries().items()
        if entry.quality in ("", quality)
        and (language in entry.languages.split() or (entry.languages == "*" and entry.role not in covered))
    ]
    return hearing + needed_to_translate(language, targets)


def needed_to_translate(language: str, targets: Iterable[str]) -> list[Entry]:
    pairs = (pair for target in targets for pair in translators.route(language, target))
    return list(dict.fromkeys(map(_translator_for, pairs)))


def preferred_to(entry: Entry) -> Iterator[Entry]:
    """The translators that are tried before this one."""
    for ranked in _rankings().values():
        if entry.id in ranked:
            yield from (offers()[name] for name in ranked[: ranked.index(entry.id)])


@cache
def _rankings() -> dict[tuple[str, str], list[str]]:
    pivot = translators.PIVOT
    pairs = [pair for code in languages.codes() for pair in ((pivot, code), (code, pivot))]
    return {pair: [each.id for each in found] for pair in pairs if (found := translators.models_for(*pair))}


def _translator_for(pair: tuple[str, str]) -> Entry:
    ranked = [offers()[name] for name in _rankings()[pair]]
    return next((entry for entry in ranked if not was_refused(entry)), ranked[0])


def _translator(name: str, pairs: list[tuple[str, str]]) -> Entry:
    listing = translators.listing(name)
    sources, targets = (
        ", ".join(sorted({languages.name(code) for code in side})) for side in zip(*pairs, strict=True)
    )
    megabytes = (listing.size_bytes or 0) // 10**6
    return Entry(
        name,
        _("Translation: {sources} → {targets}").format(sources=sources, targets=targets),
        listing.licence.replace(" or ", " / "),
        translators.SMALL_FILES,
        megabytes,
        listing.revision,
        prepare="talkcue.translate.loading:prepare",
        prepared_megabytes=round(megabytes * _CONVERTED_SHARE),
        weights=translators.WEIGHTS,
    )
