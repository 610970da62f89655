"""Which cues share a place on the screen, and so must follow each other there."""

from collections import Counter
from collections.abc import Hashable, Sequence

from talkcue.document.model import Cue


def look_of(cue: Cue) -> Hashable:
    """Return a value that is the same for cues which are shown in the same place and the same way."""
    given = cue.attributes
    from_file = (given.settings, given.style_name, given.layer, given.margins, given.effect, given.overrides)
    return cue.place, cue.sign, from_file


def layered_ids(cues: Sequence[Cue]) -> set[int]:
    """Return the ids of the cues that are meant to be shown along with others, such as a sign over speech.

    Of two cues that overlap and differ in their look, that is the one whose look is rarer.
    """
    counts = Counter(map(look_of, cues))
    layered = set()
    showing: dict[Hashable, Cue] = {}  # for each look, the cue so far that ends last
    for cue in cues:
        look = look_of(cue)
        showing = {key: other for key, other in showing.items() if other.end_ms > cue.start_ms}
        for other_look, other in showing.items():
            if cue.sign or other.sign:
                layered |= {each.id for each in (cue, other) if each.sign}
            elif other_look != look:
                layered.add(cue.id if counts[look] <= counts[other_look] else other.id)
        if look not in showing or showing[look].end_ms <= cue.end_ms:
            showing[look] = cue
    return layered
