"""The one rule for choosing among the models that can do a task, and for trying the next.

A model that is on this computer is used without asking the hub for a better one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.models.catalogue import CatalogueEntry, is_first_choice
from talkcue.models.download import HubUnreachable, ModelRefused
from talkcue.models.folders import failed_to_convert
from talkcue.models.hub.refusals import was_refused
from talkcue.models.status import is_at_hand

_Model = TypeVar("_Model")


class InvalidModel(TalkcueError):
    """The model could be downloaded, but cannot be converted or loaded, or does not do its task."""


class NoneUsable(ModelRefused):
    """Every model for a task was refused or is invalid. The message gives the reason for the best."""


@dataclass(frozen=True, slots=True)
class OpenedModel(Generic[_Model]):
    """The model that was chosen, open and ready for use."""

    entry: CatalogueEntry
    model: _Model
    fallback_reason: str = ""  # why the best model is not used and how to get it; empty for the best

    def fallback_notice(self, sentence: str) -> str:
        """Return a notice that starts with `sentence`, or an empty string if this is the best model."""
        return f"{sentence} {self.fallback_reason}" if self.fallback_reason else ""


def in_order_of_use(ranking: Sequence[CatalogueEntry]) -> list[CatalogueEntry]:
    """Return the models, given best first, in the order in which they are tried.

    Those at hand come first, unless they could not be converted or are here for another task. While any is at
    hand, those that the hub has refused come last.
    """
    at_hand = [entry for entry in ranking if is_at_hand(entry) and not failed_to_convert(entry)]
    preferred = [entry for entry in at_hand if all(map(_is_out_of_reach, _awaited_by(entry, ranking)))]
    others = [entry for entry in ranking if entry not in preferred]
    return preferred + (sorted(others, key=_is_out_of_reach) if at_hand else others)


def open_best(
    ranking: Sequence[CatalogueEntry], open_model: Callable[[CatalogueEntry], _Model]
) -> OpenedModel[_Model]:
    """Open the first usable model of a ranking. Raise NoneUsable if there is none.

    `open_model` raises ModelRefused or InvalidModel to have the next tried. A failure of the network gives
    way only to a model that is at hand, and never starts the download of a weaker one.
    """
    best = ranking[0]
    failures: dict[str, TalkcueError] = {}
    unreachable: HubUnreachable | None = None
    for entry in in_order_of_use(ranking):
        if unreachable and not is_at_hand(entry):
            continue
        try:
            model = open_model(entry)
        except HubUnreachable as error:
            failures[entry.id] = unreachable = error
        except (ModelRefused, InvalidModel) as error:
            failures[entry.id] = error
        else:
            reason = "" if entry == best else _fallback_reason(best, failures.get(best.id))
            return OpenedModel(entry, model, reason)
    if unreachable:
        raise unreachable
    raise NoneUsable(str(failures[best.id])) from failures[best.id]


def how_to_get(entry: CatalogueEntry) -> str:
    """Return the sentence that tells a person how to replace a fallback model by this one."""
    message = _("To get the better one, use the editor's View > Models, or `talkcue models download {name}`.")
    return message.format(name=entry.short_name)


def _awaited_by(entry: CatalogueEntry, ranking: Sequence[CatalogueEntry]) -> Sequence[CatalogueEntry]:
    """Return the better models in whose place this one is not used just because it is at hand.

    It may be here for another task, as the small Whisper is to tell languages apart, and the small T5 is for
    live captions.
    """
    better = ranking[: ranking.index(entry)]
    if better and is_first_choice(entry):
        return better
    return [other for other in better if entry.id == other.quicker or other.id == entry.quicker]


def _is_out_of_reach(entry: CatalogueEntry) -> bool:
    return was_refused(entry.id, entry.revision) or failed_to_convert(entry)


def _fallback_reason(best: CatalogueEntry, failure: TalkcueError | None) -> str:
    if isinstance(failure, InvalidModel):
        return str(failure)
    return f"{failure} {how_to_get(best)}" if failure else how_to_get(best)
