"""Which models a piece of work needs, so that they can be listed or downloaded before it starts."""

from collections.abc import Collection, Iterable

from talkcue.languages import LanguagePair
from talkcue.models.catalogue import (
    CatalogueEntry,
    ModelTask,
    models_for,
    quicker_first,
    ranked_pair,
    translated_pairs,
    translators_for,
)
from talkcue.models.fallback import in_order_of_use
from talkcue.models.translation_routes import route


def needed_to_recognise(language: str, quality: str = "fast") -> list[CatalogueEntry]:
    """Return the best models for recognising and punctuating speech in the language."""
    recognisers = models_for(ModelTask.RECOGNITION, language)
    identifiers = models_for(ModelTask.LANGUAGE_ID)
    rankings = [recognisers]
    if quality == "best":
        rankings.append(models_for(ModelTask.RESCORING, language))
    rankings.append(models_for(ModelTask.PUNCTUATION, language))
    # Whisper needs its small model to notice foreign passages. Parakeet asks for it only when in doubt.
    if recognisers and recognisers[0].family == identifiers[0].family:
        rankings.append(identifiers)
    return [ranking[0] for ranking in rankings if ranking]


def needed_to_translate(
    language: str, targets: Iterable[str], *, quick: bool = False
) -> list[CatalogueEntry]:
    """Return the models that would be tried first to translate text from `language` into `targets`.

    `quick` is for work that cannot wait, such as completions.
    """
    pairs = pairs_to_translate(language, targets)
    return list(dict.fromkeys(_translator_in_use(pair, quick=quick) for pair in pairs))


def pairs_to_translate(language: str, targets: Iterable[str]) -> list[LanguagePair]:
    """Return each pair that is translated directly on the way from `language` to `targets`, once."""
    return list(dict.fromkeys(pair for target in targets for pair in route(language, target)))


def better_translators(
    models: Iterable[CatalogueEntry], pairs: Collection[LanguagePair] = ()
) -> list[CatalogueEntry]:
    """Return the best translators in whose place one of `models` is used, for `pairs` or else for any."""
    given = set(models)
    asked_about = {ranked_pair(*pair) for pair in pairs}
    better = []
    for pair in translated_pairs():
        ranking = translators_for(*pair)
        is_asked_about = pair in asked_about or not pairs
        if is_asked_about and given.intersection(ranking):
            in_use = _translator_in_use(pair)
            if in_use in given and in_use != ranking[0]:
                better.append(ranking[0])
    return list(dict.fromkeys(better))


def _translator_in_use(pair: LanguagePair, *, quick: bool = False) -> CatalogueEntry:
    ranking = translators_for(*pair)
    return in_order_of_use(quicker_first(ranking) if quick else ranking)[0]
