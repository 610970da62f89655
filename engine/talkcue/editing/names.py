"""Gives a name one spelling at all its places, in the spoken language and in the translations."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from talkcue.document.model import Alternative, Cue, Document, Origin, Sentence, Word, text_of, visible_words
from talkcue.document.patch import Patch
from talkcue.doubts.mentions import CAPITALISES_NOUNS, Mention, is_rare, with_ending
from talkcue.editing.cues import break_overlong_lines
from talkcue.editing.words import choose_alternative, mark_reviewed, with_typed_text, words_touching
from talkcue.language_tags import base_language
from talkcue.subtitles.rules import project_rules
from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import capitalise, strip_punctuation, word_key
from talkcue.text.words import word_texts


def respell(document: Document, language: str, mentions: Iterable[Mention], spelling: str) -> Patch:
    """Write the spelling at each mention and mark it as checked. One that has changed is passed over."""
    patch, respelt = Patch(), []
    for mention in mentions:
        if current_words(document, language, mention):
            step = _respell_one(document, language, mention, spelling)
            document, patch = step.applied_to(document), patch.then(step)
            respelt.append(mention)
    if language != document.settings.language:
        return patch
    return patch.then(carry_into_translations(document, respelt, spelling))


def mark_mentions_reviewed(document: Document, mentions: Sequence[Mention]) -> Patch:
    """Record that the mentions, which are in the spoken language, are right as they stand."""
    ids = {word.id for mention in mentions for word in mention.words}
    cues = document.cues(document.settings.language)
    patch = mark_reviewed(document, [cue for cue in cues if any(word.id in ids for word in cue.words)], ids)
    return patch.then(note_settled(document, mentions))


def note_settled(document: Document, mentions: Iterable[Mention], spelling: str = "") -> Patch:
    """Have the spelling check accept the mentions with their endings, in this spelling or in their own."""
    settings = document.settings
    forms = (strip_punctuation(mention.with_spelling(spelling or mention.spelling)) for mention in mentions)
    names = tuple(dict.fromkeys((*settings.settled_names, *forms)))
    return Patch.of(document, [replace(settings, settled_names=names)])


def current_words(document: Document, language: str, mention: Mention) -> Sequence[Word]:
    """Return the mention's words with any hidden between them, or none if they have changed or gone."""
    sentence = document.sentences(language).get(mention.words[0].sentence)
    positions = {word.id: at for at, word in enumerate(sentence.words)} if sentence else {}
    first, last = positions.get(mention.words[0].id), positions.get(mention.words[-1].id)
    if sentence is None or first is None or last is None:
        return ()
    words = sentence.words[first : last + 1]
    is_same = [word.text for word in visible_words(words)] == [word.text for word in mention.words]
    return words if is_same else ()


def typed_spelling(before: Cue, now: Cue, mention: Mention) -> str:
    """Return what stands in place of a mention in `before`. It is empty unless the neighbours are intact."""
    old, new = visible_words(before.words), visible_words(now.words)
    own = [at for at, word in enumerate(old) if word.id in {each.id for each in mention.words}]
    if not own:
        return ""
    positions = {word.id: at for at, word in enumerate(new)}
    previous = positions.get(old[own[0] - 1].id) if own[0] > 0 else -1
    following = positions.get(old[own[-1] + 1].id) if own[-1] + 1 < len(old) else len(new)
    if previous is None or following is None:
        return ""
    return mention.spelling_in(text_of(new[previous + 1 : following]))


def carry_into_translations(document: Document, mentions: Sequence[Mention], spelling: str) -> Patch:
    """Respell a name where translations copied it from these mentions, unless a person wrote it there.

    A translation that needs no other change stays current, so it keeps its wording and its cues. Any other
    is stale, as after every change to its source.
    """
    spoken = document.settings.language
    old_spellings: dict[int, set[str]] = {}
    for mention in mentions:
        both = (mention.spelling, spelling)
        are_names = all(is_name(each, spoken) for each in both)
        if mention.spelling != spelling and are_names and not are_small_words(" ".join(both), spoken):
            old_spellings.setdefault(mention.words[0].sentence, set()).add(mention.spelling)
    patch = Patch()
    for language in document.settings.targets:
        for sentence, old in old_spellings.items():
            step = _carry_into_sentence(document, language, sentence, old, spelling)
            document, patch = step.applied_to(document), patch.then(step)
    return patch


def _respell_one(document: Document, language: str, mention: Mention, spelling: str) -> Patch:
    """Replace as few words as will do, so that the others keep their times and line breaks."""
    words, text = current_words(document, language, mention), mention.with_spelling(spelling)
    texts = word_texts(text)
    changes: Mapping[Word, Alternative] = {words[0]: Alternative(text, 1.0, len(words))}
    if text == text_of(words):
        changes = {}
    elif len(texts) == len(words) == len(mention.words):
        pairs = zip(words, texts, strict=True)
        changes = {word: Alternative(new, 1.0) for word, new in pairs if word.text != new}
    cues = document.sentences(language)[words[0].sentence].cues
    patch = mark_reviewed(document, cues, {word.id for word in words})
    for word, alternative in changes.items():
        patch = patch.then(choose_alternative(patch.applied_to(document), language, word, alternative))
    return _with_lines_that_fit(document, language, patch) if changes else patch


def _with_lines_that_fit(document: Document, language: str, patch: Patch) -> Patch:
    """Add new line breaks to the patch where its spelling has made a line too long."""
    longer = [
        change.after
        for change in patch.changes
        if isinstance(change.before, Cue)
        and isinstance(change.after, Cue)
        and len(change.after.text) > len(change.before.text)
    ]
    if not longer:
        return patch
    rules = project_rules(document, language)
    return patch.then(break_overlong_lines(patch.applied_to(document), longer, rules))


def is_name(text: str, language: str) -> bool:
    """Return whether translations would copy the text, and not translate it."""
    return text != text.lower() or is_rare(word_key(text), language)


def are_small_words(text: str, language: str) -> bool:
    """Return whether the text has only words such as "The", whose capital is a sentence's. "US" is none."""
    grammar = grammar_of(language)
    small = grammar.small_words | grammar.particles | grammar.objects | grammar.openers
    return all(word[1:] == word[1:].lower() and word_key(word) in small for word in text.split())


def _places_of(text: str, old_spellings: Iterable[str], spelling: str) -> list[re.Match[str]]:
    """Return where an old spelling stands other than within the new one, from the last place to the first.

    It may have gained a capital, or the "s" of a plural.
    """
    old = {form for each in old_spellings for form in (each, capitalise(each))} - {spelling}
    forms = sorted({*old, spelling}, key=len, reverse=True)
    either = "|".join(r"\s".join(map(re.escape, form.split())) for form in forms)
    matches = re.finditer(rf"(?<!\w)(?:{either})(?=s?(?!\w))", text)
    return [found for found in matches if found[0].replace("\n", " ") in old][::-1]


def _renamed(text: str, found: re.Match[str], spelling: str, *, keeps_capital: bool = False) -> str:
    """Return the text with the spelling at the match. A line break there stays."""
    has_capital = keeps_capital and found[0][:1].isupper()
    new = capitalise(spelling) if has_capital and spelling.islower() else spelling
    if "\n" in found[0]:
        new = new.replace(" ", "\n", 1) if " " in new else new + "\n"
    return text[: found.start()] + with_ending(new, text[found.end() :])


def _carry_into_sentence(
    document: Document, language: str, sentence: int, old: Collection[str], spelling: str
) -> Patch:
    translated, record = document.sentences(language).get(sentence), document.translation(language, sentence)
    if translated is None or record is None:
        return Patch()
    patch = Patch.of(
        document, [_renamed_in_cue(document, cue, translated, old, spelling) for cue in translated.cues]
    )
    patch = _with_lines_that_fit(document, language, patch)
    text = patch.applied_to(document).sentence_text(language, sentence)
    source, expected = document.sentence_text(document.settings.language, sentence), record.source_text
    for found in _places_of(expected, old, spelling):
        expected = _renamed(expected, found, spelling)
    misspelt = (found for found in _places_of(text, old, spelling) if found[0].lower() != spelling.lower())
    has_followed = spelling.lower() in text.lower() and not any(misspelt)
    if has_followed and expected.lower() == source.lower():
        patch = patch.then(Patch.of(document, [replace(record, source_text=source)]))
    return patch


def _renamed_in_cue(
    document: Document, cue: Cue, sentence: Sentence, old: Collection[str], spelling: str
) -> Cue:
    """Return the cue with the name respelt. Its words are as much the machine's as they were."""
    text = cue.text
    for found in _places_of(text, old, spelling):
        words = words_touching(cue, *found.span())
        is_machines = all(word.origin is Origin.TRANSLATED and not word.edited for word in words)
        if is_machines and words[0].sentence == sentence.id:
            opens_sentence = words[0].id == visible_words(sentence.words)[0].id
            keeps_capital = opens_sentence or base_language(cue.language) in CAPITALISES_NOUNS
            text = _renamed(text, found, spelling, keeps_capital=keeps_capital)
    if text == cue.text:
        return cue
    typed = with_typed_text(document, cue, text)
    kept = {(word.id, word.text) for word in cue.words}
    machines = tuple(
        word
        if (word.id, word.text) in kept
        else replace(word, origin=Origin.TRANSLATED, edited=False, reviewed=False)
        for word in typed.words
    )
    return replace(typed, words=machines)
