"""The sentences that wait for a translation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from talkcue.document.ids import SETTINGS_ID
from talkcue.document.model import Cue, Document, Sentence, Translation
from talkcue.editing.translation.status import needs_translation


class PendingTranslations:
    """Tells a worker what to translate next. It follows a document, and looks only at what changes."""

    def __init__(self) -> None:
        self.left = self.total = 0  # sentences, in the languages that `next_batch` was last given
        self._document = Document({})
        self._stale: dict[str, set[int]] = defaultdict(set)
        self._untranslated: dict[str, set[int]] = defaultdict(set)  # checked only when their turn comes
        self._tried: dict[tuple[str, int], tuple[Sentence, Translation | None]] = {}

    def next_batch(
        self, document: Document, languages: Sequence[str], most: int
    ) -> tuple[str, list[int]] | None:
        """Return a language and the ids of up to `most` sentences to translate into it, or None if none wait.

        Sentences whose source was edited go first, then the earliest that were never translated.
        """
        self._follow(document)
        stale = self._earliest_batch(self._stale, languages, most)
        untranslated = self._earliest_batch(self._untranslated, languages, most)
        self.left = sum(len(self._stale[each]) + len(self._untranslated[each]) for each in languages)
        self.total = len(document.source_sentences) * len(languages)
        return stale or untranslated

    def mark_tried(self, asked: Document, now: Document, language: str, batch: Iterable[int]) -> None:
        """Hold these sentences back until they change, even if the model could do nothing with them.

        `asked` is the document that the model was given, and `now` the one after its answer.
        """
        for sentence in batch:
            self._tried[language, sentence] = (
                asked.source_sentences[sentence],
                now.translation(language, sentence),
            )

    def _follow(self, document: Document) -> None:
        before, self._document = self._document, document
        has_same_source = (
            SETTINGS_ID in before.items and before.settings.language == document.settings.language
        )
        followed = before.settings.targets if has_same_source else ()
        touched = _changed_sentences(before, document) if followed else set()
        for language in document.settings.targets:
            if language in followed:
                self._sort(language, touched)
            else:
                self._stale[language].clear()
                self._untranslated[language].clear()
                self._sort(language, set(document.source_sentences))

    def _sort(self, language: str, sentences: set[int]) -> None:
        """Put each of the sentences among the stale, the untranslated, or neither."""
        document = self._document
        self._stale[language] -= sentences
        self._untranslated[language] -= sentences
        for sentence in filter(document.source_sentences.__contains__, sentences):
            if document.translation(language, sentence) is None:
                self._untranslated[language].add(sentence)
            elif self._is_due(language, sentence):
                self._stale[language].add(sentence)

    def _earliest_batch(
        self, waiting: dict[str, set[int]], languages: Sequence[str], most: int
    ) -> tuple[str, list[int]] | None:
        """Return the batch of the language that is furthest behind, so that languages advance together."""
        sources = self._document.source_sentences
        batches = {language: self._first_due(waiting[language], language, most) for language in languages}

        def position(language: str) -> tuple[int, str]:
            first = sources[batches[language][0]]
            return self._document.index(first.cues[0]), language

        language = min((each for each, batch in batches.items() if batch), key=position, default=None)
        return None if language is None else (language, batches[language])

    def _first_due(self, waiting: set[int], language: str, most: int) -> list[int]:
        """Return the first sentences of `waiting` that are due, and remove those on the way that are not."""
        in_order = filter(waiting.__contains__, self._document.source_sentences)
        batch: list[int] = []
        for sentence in islice(in_order, len(waiting)):
            if not self._is_due(language, sentence):
                waiting.remove(sentence)
            elif len(batch) < most:
                batch.append(sentence)
            else:
                break
        return batch

    def _is_due(self, language: str, sentence: int) -> bool:
        document = self._document
        state = document.source_sentences[sentence], document.translation(language, sentence)
        was_tried = self._tried.get((language, sentence)) == state
        return not was_tried and needs_translation(document, language, sentence)


def _changed_sentences(before: Document, after: Document) -> set[int]:
    """Return the sentences whose cues or records, in any language, differ between two revisions."""
    sentences: set[int] = set()
    for item_id, new in after.changes_since(before).items():
        for item in (before.items.get(item_id), new):
            if isinstance(item, Cue):
                sentences.update(word.sentence for word in item.words)
            elif isinstance(item, Translation):
                sentences.add(item.sentence)
    return sentences
