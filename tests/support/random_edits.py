"""Random sequences of a person's edits, for property tests."""

from contextlib import suppress

from hypothesis import strategies as st

from editor_talk import rules_of, worker_patch
from talkcue.document.model import Cue, Document, Translation, visible_words
from talkcue.document.patch import Patch
from talkcue.editing import cues, timing, words
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.editing.rows import pair_rows
from talkcue.editing.settings import add_language, remove_language
from talkcue.editing.speakers.manual import give_to_speaker
from talkcue.editing.translation.rewording import release_to_model
from talkcue.errors import TalkcueError
from talkcue.review.queue import ReviewQueue
from talkcue.review.remedies import accept_stop, apply_remedy, remedies_for
from talkcue.subtitles.rules import Rules

RULES = Rules()
PIECES = [
    "",
    " ",
    "\n",
    "river",
    "Yes. ",
    ". Then",
    "?",
    "- ",
    "<i>&",
    "مرحبا",
    "你好。",
    "🙂",
    "\u00a0!",
    "2,5",
]


def typed(cue, n, text):
    start = n % (len(cue.text) + 1)
    return cue.text[:start] + text + cue.text[start + n // 100 % 12 :]


def at_a_stop(document, n, *, picking):
    queue = ReviewQueue.of(document, rules_of(document)).stops
    if not queue:
        return Patch()
    stop = queue[n % len(queue)]
    remedies = remedies_for(document, stop) if picking else []
    return (
        apply_remedy(document, stop, remedies[n // 7 % len(remedies)])
        if remedies
        else accept_stop(document, stop, RULES)
    )


def translated_again(document, cue):
    if "fr" not in document.languages:
        return Patch()
    handed = release_to_model(document, "fr", [word.sentence for word in cue.words])
    return handed.then(worker_patch(handed.applied_to(document)))


EDITS = {
    "type": lambda d, c, n, text: words.retype(d, c, typed(c, n, text)),
    "overtype": lambda d, c, n, text: words.retype(d, c, text),
    "pick": lambda d, c, n, text: at_a_stop(d, n, picking=True),
    "accept": lambda d, c, n, text: at_a_stop(d, n, picking=False),
    "italic": lambda d, c, n, text: words.toggle_style(d, c, "italic", n % 5, n % 20),
    "speaker": lambda d, c, n, text: give_to_speaker(
        d, c.language, visible_words(c.words)[n % 4 :], "AB"[n % 3 : n % 3 + 1]
    ),
    "check": lambda d, c, n, text: words.mark_reviewed(d, [c]),
    "split": lambda d, c, n, text: cues.split(d, c, n % 40, RULES),
    "merge": lambda d, c, n, text: cues.merge(d, [c], RULES),
    "move": lambda d, c, n, text: cues.move_word(d, c, n % 2 * 2 - 1, RULES),
    "insert": lambda d, c, n, text: cues.insert(d, c.language, n),
    "delete": lambda d, c, n, text: cues.delete(d, [c]),
    "break": lambda d, c, n, text: cues.break_lines(d, [c], RULES),
    "top": lambda d, c, n, text: cues.toggle_top(d, [c]),
    "start": lambda d, c, n, text: timing.set_start(d, c, n),
    "end": lambda d, c, n, text: timing.set_end(d, c, n),
    "fit": lambda d, c, n, text: timing.extend_for_reading(d, c, RULES),
    "shift": lambda d, c, n, text: timing.shift(
        d, timing.cues_centred_in(d, d.languages, 0, 10**9), n - 2000
    ),
    "replace": lambda d, c, n, text: replace_matches(
        d, Query("o").matches(d.cues(c.language)), text, keep_capital=True
    ),
    "add": lambda d, c, n, text: add_language(d, "de"),
    "remove": lambda d, c, n, text: remove_language(d, c.language),
    "again": lambda d, c, n, text: translated_again(d, c),
}
fragments = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


def steps(*others):
    kinds = st.sampled_from([*EDITS, "type", "type", "undo", "redo", *others])
    return st.lists(
        st.tuples(kinds, st.integers(0, 99), st.integers(0, 20_000), fragments), min_size=3, max_size=25
    )


def take(history, kind, which, n, text):
    def edit(document):
        every = [cue for language in document.languages for cue in document.cues(language)]
        return EDITS[kind](document, every[which % len(every)], n, text) if every else Patch()

    if kind in ("undo", "redo"):
        getattr(history, kind)()
    elif kind == "worker":
        for language in history.document.settings.targets:
            assert history.receive(worker_patch(history.document, language))
    else:
        with suppress(TalkcueError):
            history.edit(kind, edit, gesture=which if kind == "type" else None)


def assert_valid(document):
    fresh = Document(dict(document.items))
    every = [word for item in document.items.values() if isinstance(item, Cue) for word in item.words]
    assert len({word.id for word in every}) == len(every)
    assert all(word.text.strip() and "\n" not in word.text and word.sentence for word in every)
    assert all(word.start_ms is None or 0 <= word.start_ms <= word.end_ms for word in every)
    records = [
        (item.language, item.sentence) for item in document.items.values() if isinstance(item, Translation)
    ]
    assert len(set(records)) == len(records)
    in_a_language = [item for item in document.items.values() if isinstance(item, Cue | Translation)]
    assert all(item.language in document.languages for item in in_a_language)
    assert document._translations == fresh._translations
    for language in document.languages:
        assert document.cues(language) == fresh.cues(language)
        assert list(document.sentences(language).items()) == list(fresh.sentences(language).items())
        rows = pair_rows(document.cues("en"), document.cues(language))
        assert [j for _, j in rows if j is not None] == list(range(len(document.cues(language))))
