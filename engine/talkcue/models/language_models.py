"""The catalogue's language models as an offer: what each costs, and which one the person has chosen."""

import json
from pathlib import Path

from talkcue.files.io import replacing
from talkcue.i18n import _, capitalised, number
from talkcue.models.catalogue import CatalogueEntry, language_models, translators_for
from talkcue.models.disk_space import size_text
from talkcue.system.paths import config_dir


def costs_of(entry: CatalogueEntry) -> str:
    """Return the sentences that a person must read before a language model is downloaded."""
    message = _(
        "{model} is a download of {size} ({disk} on disk), under the licence {licence}. {running_costs}"
    )
    return message.format(
        model=capitalised(entry.title),
        size=size_text(entry.megabytes * 10**6),
        disk=size_text((entry.megabytes + entry.prepared_megabytes) * 10**6),
        licence=entry.licence,
        running_costs=running_costs_of(entry),
    )


def running_costs_of(entry: CatalogueEntry) -> str:
    """Return a sentence on the memory and the time that a language model takes."""
    message = _(
        "By our estimate it needs {memory} of memory, and translates {count} words a minute on two cores."
    )
    return message.format(
        memory=size_text(entry.memory_megabytes * 10**6), count=number(entry.words_per_minute)
    )


def offer_for(source: str, target: str) -> str:
    """Return the sentences that offer a language model for the pair, other than its default, if any can."""
    for entry in language_models():
        if entry.knows(source, target) and entry not in translators_for(source, target):
            message = _(
                "A language model can translate it: choose the editor's Translation > Language model, or "
                "give `--translator {name}`. {costs}"
            )
            return message.format(name=entry.short_name, costs=costs_of(entry))
    return ""


def chosen_language_model() -> CatalogueEntry | None:
    """Return the model that the window uses wherever it can. A choice that cannot be read counts as none."""
    try:
        model = json.loads(_choice_path().read_bytes())["model"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return next((entry for entry in language_models() if entry.id == model), None)


def choose_language_model(entry: CatalogueEntry | None) -> None:
    """Store the window's choice. Nothing is downloaded until there is something to translate."""
    with replacing(_choice_path()) as aside:
        aside.write_text(json.dumps({"model": entry.id if entry else ""}), "utf-8")


def _choice_path() -> Path:
    return config_dir() / "language model.json"
