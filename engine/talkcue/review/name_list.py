"""The lines of the Names panel: the talk's names, and the corrections that may belong at more places."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from talkcue.document.authorship import is_persons_word
from talkcue.document.model import Document, text_of, visible_words
from talkcue.document.patch import Patch
from talkcue.document.suggestion import WordSuggestion
from talkcue.doubts.mentions import Mention
from talkcue.doubts.names import Name
from talkcue.doubts.spoken import expected_errors, is_open
from talkcue.editing.find_replace import Correction, TextMatch
from talkcue.editing.names import are_small_words, is_name, note_settled, respell
from talkcue.editing.recognition.suggestions import locate_suggestion
from talkcue.editing.settings import change_settings
from talkcue.editing.words import word_offsets, words_touching
from talkcue.text.normalise import split_punctuation, strip_punctuation

_LIKELY = 0.5  # a suggestion's probability
_CONTEXT_WORDS = 5  # shown on each side of a place


@dataclass(frozen=True, slots=True)
class NamePlace:
    """A place that may take a spelling. It `is_likely` unless a person or the sound speaks against that."""

    mention: Mention
    is_likely: bool
    suggestion: WordSuggestion | None = None


@dataclass(frozen=True, slots=True)
class NameEntry:
    """A spelling and its places, in order of time.

    In an *offer*, the places do not have the spelling yet. The offer with no spelling holds the suggestions
    that are about no term, each of which has its own text.
    """

    language: str
    spelling: str
    places: tuple[NamePlace, ...]
    is_offer: bool = False

    @property
    def is_checked(self) -> bool:
        words = (word for place in self.places for word in place.mention.words)
        return not self.is_offer and all(map(is_persons_word, words))

    @property
    def suggestions(self) -> list[WordSuggestion]:
        return [place.suggestion for place in self.places if place.suggestion]

    @property
    def is_notable(self) -> bool:
        """Whether an offer is worth a mention unasked. That "A" became "The" says nothing of another "a"."""
        if self.suggestions:
            return True
        sides = (self.spelling, " ".join(place.mention.spelling for place in self.places))
        is_grammar = any(are_small_words(side, self.language) for side in sides)
        return is_name(self.spelling, self.language) and not is_grammar


def name_entries(document: Document, names: Iterable[Name]) -> list[NameEntry]:
    """Return an entry for each name, with those that most need checking first."""
    language = document.settings.language

    def need(name: Name) -> float:
        unchecked = Name(tuple(filter(is_open, name.mentions)))
        return expected_errors(unchecked, language) if unchecked.mentions else 0.0

    def places(name: Name) -> Iterator[NamePlace]:
        edited = [any(word.edited for word in mention.words) for mention in name.mentions]
        for mention, is_edited in zip(name.mentions, edited, strict=True):
            yield NamePlace(mention, is_likely=not is_edited or (all(edited) and len(name.spellings) == 1))

    ranked = sorted(names, key=need, reverse=True)
    return [NameEntry(language, name.spellings[0], tuple(places(name))) for name in ranked]


def offers(
    document: Document, correction: Correction | None, suggestions: Iterable[WordSuggestion]
) -> list[NameEntry]:
    """Return an offer for each spelling that a correction or the recogniser's suggestions would spread.

    A correction is offered wherever the same wrong words stand. The recogniser adds the places that only
    sound like it, and at any place its opinion decides what is likely.
    """
    found: dict[tuple[str, str], dict[int, NamePlace]] = {}  # by language and spelling, then by first word
    if correction:
        places = map(_place_of_match, _within_sentences(correction.occurrences(document)))
        found[correction.language, correction.right] = {each.mention.words[0].id: each for each in places}
    for suggestion in suggestions:
        if mention := _mention_for(document, suggestion):
            term = suggestion.term if suggestion.term.lower() in suggestion.text.lower() else ""
            place = NamePlace(mention, suggestion.probability >= _LIKELY, suggestion)
            found.setdefault((document.settings.language, term), {})[mention.words[0].id] = place
    return [
        NameEntry(language, spelling, _in_order(document, places.values()), is_offer=True)
        for (language, spelling), places in found.items()
        if places
    ]


def settle_entry(
    document: Document, entry: NameEntry, places: Sequence[NamePlace], spelling: str, *, as_term: bool
) -> Patch:
    """Write the spelling at those of the entry's places, and with `as_term` put it in the glossary."""
    patch = Patch()
    if as_term and spelling not in document.settings.glossary:
        glossary = (*document.settings.glossary, spelling)
        patch = change_settings(document, replace(document.settings, glossary=glossary))
    by_spelling: dict[str, list[Mention]] = {}
    for place in places:
        own = (
            strip_punctuation(place.suggestion.text) if place.suggestion and not entry.spelling else spelling
        )
        by_spelling.setdefault(own, []).append(place.mention)
    for own, mentions in by_spelling.items():
        patch = patch.then(respell(patch.applied_to(document), entry.language, mentions, own))
    if entry.is_offer:  # whose spelling may be any correction, with a slip of its own
        return patch
    return patch.then(note_settled(patch.applied_to(document), (each.mention for each in places), spelling))


def in_context(document: Document, language: str, mention: Mention) -> str:
    """Return the mention in brackets among its neighbours."""
    sentence = document.sentences(language).get(mention.words[0].sentence)
    words = visible_words(sentence.words) if sentence else []
    start = next((at for at, word in enumerate(words) if word.id == mention.words[0].id), 0)
    end = start + len(mention.words)
    before, after = words[max(start - _CONTEXT_WORDS, 0) : start], words[end : end + _CONTEXT_WORDS]
    return f"{text_of(before)} [{text_of(mention.words)}] {text_of(after)}".strip()


def _in_order(document: Document, places: Iterable[NamePlace]) -> tuple[NamePlace, ...]:
    def start_ms(place: NamePlace) -> tuple[int, int]:
        cue = document.cue(place.mention.cue)
        return cue.start_ms if cue else 0, place.mention.words[0].start_ms or 0

    return tuple(sorted(places, key=start_ms))


def _within_sentences(matches: Iterable[TextMatch]) -> Iterator[TextMatch]:
    for match in matches:
        if len({word.sentence for word in words_touching(match.cue, match.start, match.end)}) == 1:
            yield match


def _place_of_match(match: TextMatch) -> NamePlace:
    """A capital at the match stays, as that of a sentence's start would."""
    text, touching = match.cue.text, words_touching(match.cue, match.start, match.end)
    spans = [(start, end) for start, end, word in word_offsets(match.cue) if word in touching]
    spelling = text[match.start : match.end].replace("\n", " ")
    before, after = text[spans[0][0] : match.start], text[match.end : spans[-1][1]]
    mention = Mention(tuple(touching), match.cue.id, spelling, before, after, spelling[:1].isupper())
    return NamePlace(mention, is_likely=not any(map(is_persons_word, touching)))


def _mention_for(document: Document, suggestion: WordSuggestion) -> Mention | None:
    """Return a mention of the suggestion's words, with the ending and punctuation that it proposes."""
    words = locate_suggestion(document, suggestion)
    if not words:
        return None
    cue = next(cue for cue in document.source_sentences[words[0].sentence].cues if words[0] in cue.words)
    before, letters, after = split_punctuation(suggestion.text)
    start = suggestion.text.lower().find(suggestion.term.lower())
    if suggestion.term and start >= 0:
        before, after = suggestion.text[:start], suggestion.text[start + len(suggestion.term) :]
    mention = Mention(tuple(words), cue.id, "", before, after, opens_sentence=letters[:1].isupper())
    return replace(mention, spelling=mention.spelling_in(text_of(words)))
