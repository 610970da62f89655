"""Comments on cues, and finding the cue that a comment belongs to after the cues have changed."""

import bisect
from collections.abc import Sequence
from dataclasses import replace

from talkcue.document.model import NO_SENTENCE, Comment, Cue, Document, Word, visible_words
from talkcue.document.patch import Patch
from talkcue.editing.words import retype
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.limits import MAX_CUE_CHARS


def comment_on(
    document: Document, cue: Cue, text: str, author: str = "", *, about: Sequence[Word] = ()
) -> Comment:
    """Return a comment on the words `about`, or on the whole cue. It is not yet in the document."""
    words = about or visible_words(cue.words)
    sentence_id = words[len(words) // 2].sentence if words else NO_SENTENCE
    sentence = document.sentences(cue.language).get(sentence_id)
    into_sentence_ms = cue.middle_ms - sentence.cues[0].start_ms if sentence else 0
    word_ids = tuple(word.id for word in words)
    return Comment(cue.language, text, cue.id, cue.middle_ms, word_ids, sentence_id, into_sentence_ms, author)


def put_comments(document: Document, comments: Sequence[Comment]) -> Patch:
    """Add or change comments. Those that say nothing are removed."""
    if any(len(comment.text) > MAX_CUE_CHARS for comment in comments):
        message = _("A comment can have at most {limit} characters.")
        raise TalkcueError(message.format(limit=MAX_CUE_CHARS))
    trimmed = [replace(comment, text=comment.text.strip()) for comment in comments]
    kept = [comment for comment in trimmed if comment.text or comment.proposal]
    return Patch.of(document, kept, [comment for comment in trimmed if comment not in kept])


def take_proposal(document: Document, comment: Comment) -> Patch:
    """Give the comment's cue the text that it proposes, and remove the comment."""
    cue = cue_of(document, comment)
    if cue is None or not (holder_of(document, comment) or cue.start_ms <= comment.at_ms < cue.end_ms):
        raise TalkcueError(_("The cue that this was proposed for is gone: type the text where it belongs."))
    return retype(document, cue, comment.proposal).then(Patch.of(document, remove=[comment]))


def comments_by_cue(document: Document) -> dict[int, list[Comment]]:
    """Return the comments by the id of their cue, each cue's in the order in which they were made."""
    found: dict[int, list[Comment]] = {}
    for comment in document.comments:
        if cue := cue_of(document, comment):
            found.setdefault(cue.id, []).append(comment)
    return found


def cue_of(document: Document, comment: Comment) -> Cue | None:
    """Return the cue that shows the comment, or None if its language has no cues.

    Once its words and its cue are gone, as after a new translation, that is the cue at the same point of its
    sentence. Once that is gone too, it is the nearest in time.
    """
    if holder := holder_of(document, comment):
        return holder
    if sentence := document.sentences(comment.language).get(comment.sentence):
        return nearest_cue(sentence.cues, sentence.cues[0].start_ms + comment.into_sentence_ms)
    return nearest_cue(document.cues(comment.language), comment.at_ms)


def holder_of(document: Document, comment: Comment) -> Cue | None:
    """Return the cue that has most of the comment's words or else its own cue, unless both are gone."""
    own, wanted = document.cue(comment.cue), set(comment.words)
    if own and wanted.issubset(word.id for word in own.words):
        return own
    sentence = document.sentences(comment.language).get(comment.sentence)
    around = own or Cue(comment.language, max(comment.at_ms, 0), max(comment.at_ms, 0) + 1)
    candidates = [
        *([own] if own else []),
        *(sentence.cues if sentence else ()),
        *document.cues_between(comment.language, around.start_ms, around.end_ms),
    ]

    def words_held(cue: Cue) -> int:
        return sum(word.id in wanted for word in cue.words)

    best = max(candidates, key=words_held, default=None)
    return best if best and words_held(best) else own


def nearest_cue(cues: Sequence[Cue], at_ms: int) -> Cue | None:
    """Return the one of these cues, in order of time, that is shown at that time or nearest to it."""
    later = bisect.bisect_right(cues, at_ms, key=lambda cue: cue.start_ms)
    beside = cues[max(later - 1, 0) : later + 1]
    return min(beside, key=lambda cue: max(cue.start_ms - at_ms, at_ms - cue.end_ms + 1), default=None)
