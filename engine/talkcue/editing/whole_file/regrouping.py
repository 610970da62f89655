"""Shares the words of existing cues out among new ones, by the rules and at the times that they had."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from talkcue.document.ids import new_id
from talkcue.document.model import Cue, TimeSpan, visible_words
from talkcue.subtitles.cutting import cut_cues
from talkcue.subtitles.rules import Rules
from talkcue.text.time_sharing import share_time_by_length
from talkcue.text.words import TURN_DASH


def can_regroup(cue: Cue) -> bool:
    """Return whether the cue is plain speech, and not a sign, a dialogue with dashes or karaoke."""
    has_turn = any(TURN_DASH.match(line) for line in cue.text.split("\n"))
    is_speech = bool(cue.text) and cue.duration_ms > 0 and not cue.sign
    return is_speech and not (has_turn or cue.attributes.has_word_times)


def regrouped(run: Sequence[Cue], rules: Rules) -> list[Cue]:
    """Return consecutive cues of one look cut afresh, within the time that they had.

    A new cue inherits from the cue that held its first word. One that has the same words as before keeps its
    times, which may then break a rule.
    """
    holders = {word.id: cue for cue in run for word in cue.words}
    words = (word for cue in run for word in cue.words)
    cuts = cut_cues(
        [list(sentence) for _id, sentence in itertools.groupby(words, lambda word: word.sentence)],
        run[0].language,
        replace(rules, lead_ms=0),
        until_ms=run[-1].end_ms + rules.gap_ms,
        linger_ms=0,
        word_spans=[span for cue in run for span in _word_spans(cue)],
    )
    result: list[Cue] = []
    last_holder = None
    for cut in cuts:
        holder = holders[cut.words[0].id]
        if [word.id for word in cut.words] == [word.id for word in holder.words]:
            result.append(replace(holder, words=cut.words))
        else:
            result.append(_heir_of(holder, cut, rules, new_id() if holder is last_holder else holder.id))
        last_holder = holder
    return result


def _heir_of(holder: Cue, cut: Cue, rules: Rules, cue_id: int) -> Cue:
    """Return a cue that looks like `holder`, with the words and times of `cut`."""
    snap = rules.frame_rate.snap if rules.frame_rate else int
    return replace(
        holder,
        start_ms=snap(cut.start_ms),
        end_ms=snap(cut.end_ms),
        words=cut.words,
        id=cue_id,
        accepted=(),
        broken_by_hand=False,
    )


def has_word_times(cue: Cue) -> bool:
    """Return whether the words' own times hold. They do not once the cue has been moved away from them."""
    words = visible_words(cue.words)
    if not words or any(word.start_ms is None or word.end_ms is None for word in words):
        return False
    return (words[0].end_ms or 0) > cue.start_ms and (words[-1].start_ms or 0) < cue.end_ms


def _word_spans(cue: Cue) -> list[TimeSpan]:
    """Return the visible words' times. The outer ones take the cue's edges, which may be a person's."""
    shown = visible_words(cue.words)
    if not has_word_times(cue):
        return share_time_by_length(cue.start_ms, cue.end_ms, shown)
    spans = [(word.start_ms or 0, word.end_ms or 0) for word in shown]
    spans[0] = cue.start_ms, spans[0][1]
    spans[-1] = spans[-1][0], cue.end_ms
    return spans
