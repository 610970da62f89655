"""Finds the words of a passage whose numbers differ."""

from talkcue.document.flags import Flag, FlagKind
from talkcue.editing.translation.passages import Passage, Side
from talkcue.translate.number_checks import number_fault, states_number


def changed_numbers(passage: Passage) -> list[Flag]:
    """Return a flag if a number was changed, lost or added."""
    source, translation = passage.source, passage.translation
    flag = number_fault(source.text, translation.text, source.language, translation.language)
    if flag is None:
        return []
    arguments = dict(flag.arguments)
    if flag.kind is FlagKind.NUMBER_ADDED:
        return [flag.marking(_stating(arguments["numbers"], translation))]
    written = _stating(arguments.get("others", ""), translation)
    return [flag.marking([*written, *_stating(arguments["numbers"], source)])]


def _stating(numbers: str, side: Side) -> list[int]:
    return [word.id for word in side.words if states_number(word.text, numbers, side.language)]
