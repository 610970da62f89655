"""Plants errors of meaning in a human translation's cues, each in several forms, for meaning.py."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from talkcue.document.model import Cue
from talkcue.text.negation import negates
from talkcue.text.sentences import is_label

_CUES_APART = 7  # so that a sentence seldom has two errors
_LEAST_WORDS = 4  # in a cue that is replaced or removed

_NUMBER_WORDS = {
    "de": "zwei drei vier fünf sechs sieben acht zehn zwölf zwanzig dreißig",
    "fr": "deux trois quatre cinq six sept huit dix douze vingt trente",
}
_SCALES = {
    "de": {"Millionen": "Milliarden", "Milliarden": "Millionen"},
    "fr": {"millions": "milliards", "milliards": "millions"},
}
# A pattern, and what takes its place. A careless hand leaves the French "ne" behind, or never writes it.
_LOSING_A_NEGATION = {
    "de": [
        (r" nicht\b|\bnicht ", ""),
        (r"\bkein(e[mnrs]?)?\b", r"ein\1"),
        (r"\bnie(mals)?\b", "immer"),
        (r"\bnichts\b", "etwas"),
        (r"\bohne\b", "mit"),
    ],
    "fr": [
        (r"\b(?:[Nn]e |[Nn]['’])((?:\S+ ){1,2})pas\b ?", r"\1"),
        (r" pas\b", ""),
        (r"\b(?:ne |n['’])((?:\S+ ){1,2})jamais\b", r"\1toujours"),
        (r"\bsans\b", "avec"),
    ],
}
_ADDING_A_NEGATION = {
    "de": [
        (r"\b(ist|sind|war|waren|kann|können|wird|werden|hat|haben|habe|muss|will) ", r"\1 nicht "),
        (r"\b(ich|wir|es|sie) (\w+(?:te|ten)) ", r"\1 \2 nie "),
        (r"\bein(e[mnr]?)? (?=[A-Z])", r"kein\1 "),
    ],
    "fr": [
        (r"(?<= )(sont|suis|sommes|peut|peuvent|pouvons|va|fait|faut|doit|veux) ", r"ne \1 pas "),
        (r"(?<= )(est|était|ont|a|avons|avait) ", r"n'\1 jamais "),
        (r"\b([Cc])['’](est|était) ", r"\1e n'\2 pas "),
        (r"\b([Cc]['’]est|[Jj]['’]ai) ", r"\1 pas "),
    ],
}


@dataclass(frozen=True, slots=True)
class Site:
    """A translated cue, and what an error in it can be made from."""

    text: str
    language: str
    source_text: str  # of the source's cue that it overlaps most
    other_texts: Sequence[str]  # the cues of another talk, in the same language
    chance: random.Random

    @property
    def is_long(self) -> bool:
        return len(self.text.split()) >= _LEAST_WORDS and not is_label(self.text)


def change_number(site: Site) -> str | None:
    text, chance = site.text, site.chance
    words, scales = _NUMBER_WORDS[site.language].split(), _SCALES[site.language]
    found = list(re.finditer(rf"\d+|\b(?:{'|'.join([*words, *scales])})\b", text))
    if not found:
        return None
    number = chance.choice(found)
    old = number[0]
    if old.isdecimal():
        swapped = old[:-2] + old[-2:][::-1]
        forms = [swapped, old + "0", old[:-1], str(int(old) + 1), str(2 * int(old) + 3)]
    else:
        forms = [scales[old]] if old in scales else words
    new = chance.choice([form for form in forms if form and form != old])
    return text[: number.start()] + new + text[number.end() :]


def leave_untranslated(site: Site) -> str | None:
    return site.source_text if len(site.source_text.split()) >= 3 and not is_label(site.text) else None


def lose_negation(site: Site) -> str | None:
    return _apply_one(_LOSING_A_NEGATION[site.language], site)


def add_negation(site: Site) -> str | None:
    return None if negates(site.text, site.language) else _apply_one(_ADDING_A_NEGATION[site.language], site)


def put_unrelated(site: Site) -> str | None:
    """Take another talk's cue of about the same length, so that the length gives nothing away."""
    alike = [text for text in site.other_texts if abs(len(text) - len(site.text)) <= 8]
    return site.chance.choice(alike) if site.is_long and alike else None


def remove_cue(site: Site) -> str | None:
    return "" if site.is_long else None


def omit_half(site: Site) -> str | None:
    """Keep the first half of a long cue, and its last mark."""
    words = site.text.split()
    last_mark = site.text[-1] if site.text[-1] in ".,?!" else ""
    return " ".join(words[: len(words) // 2]).rstrip(",") + last_mark if len(words) >= 8 else None


def change_name(site: Site) -> str | None:
    """Misspell a name that the source has too, or put another in its place."""
    names = [
        name for name in re.findall(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b", site.source_text) if name in site.text
    ]
    if not names:
        return None
    name = site.chance.choice(names)
    forms = {name[:2] + name[3] + name[2] + name[4:], name[:-2] + name[-1], "Morgan", "Toronto"} - {name}
    return site.text.replace(name, site.chance.choice(sorted(forms)), 1)


ERRORS: dict[str, Callable[[Site], str | None]] = {  # the scarcest first, since they share the cues
    "number": change_number,
    "name": change_name,
    "negation lost": lose_negation,
    "negation added": add_negation,
    "omission": omit_half,
    "untranslated": leave_untranslated,
    "unrelated": put_unrelated,
    "missing cue": remove_cue,
}


def plant(
    source: Sequence[Cue], cues: Sequence[Cue], other_talk: Sequence[Cue], seed: int, each: int = 3
) -> dict[int, tuple[str, str]]:
    """Return the kind of error and the new text for some of the cues, by index. No text removes the cue."""
    chance = random.Random(seed)
    other_texts = [_flat(cue) for cue in other_talk]
    planted: dict[int, tuple[str, str]] = {}
    for kind, make in ERRORS.items():
        wanted = len(planted) + each
        for index in chance.sample(range(len(cues)), len(cues)):
            cue = cues[index]
            spoken = max(source, key=cue.overlap_ms)
            is_free = all(abs(index - other) >= _CUES_APART for other in planted)
            if len(planted) < wanted and is_free and cue.overlap_ms(spoken) > cue.duration_ms / 2:
                text = make(Site(_flat(cue), cue.language, _flat(spoken), other_texts, chance))
                if text is not None and text != _flat(cue):
                    planted[index] = kind, text
    return planted


def _apply_one(changes: Sequence[tuple[str, str]], site: Site) -> str | None:
    possible = [(pattern, new) for pattern, new in changes if re.search(pattern, site.text)]
    return re.sub(*site.chance.choice(possible), site.text, count=1) if possible else None


def _flat(cue: Cue) -> str:
    return " ".join(cue.text.split())
