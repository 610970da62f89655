"""Comparing two versions, and accepting or rejecting what differs."""

import random
from dataclasses import replace

import pytest

from editor_talk import subtitle_cues, talk, texts, times
from reviews import LINES, cues_at, project, received, retyped, under_review
from talkcue.document import storage
from talkcue.document.versions import VersionKind
from talkcue.editing import cues as cue_edits
from talkcue.editing.history import History
from talkcue.editing.versions import version_cue, version_of
from talkcue.editing.words import toggle_style
from talkcue.errors import TalkcueError
from talkcue.feedback.changes import compare, open_changes
from talkcue.feedback.decisions import decide
from talkcue.feedback.marking import describe_change, marked_text
from talkcue.frame_rate import parse_frame_rate
from talkcue.subtitles.rules import rules_for
from talkcue.text.diff import as_wdiff


def left(document, version):
    return open_changes(document, version, compare(document, version))


def proposal(cues):
    return version_of(cues, cues[0].language if cues else "en", "new.srt", VersionKind.PROPOSED)


def described(old, new):
    changes = left(project(old), proposal(new))
    return [(describe_change(change), as_wdiff(marked_text(*change.sides))) for change in changes]


def test_each_correction_in_a_cue_is_a_change_of_its_own():
    old = cues_at((1000, 3000, "We built a boat for the old river in May."))
    new = cues_at((1120, 3000, "We made a boat for the old river in June."))
    assert described(old, new) == [
        ("Wording", "We [-built-] {+made+} a boat for the old river in May."),
        ("Wording", "We built a boat for the old river in [-May.-] {+June.+}"),
        ("Timing (start +0.120 s)", "We built a boat for the old river in May."),
    ]
    document, version = project(old), proposal(new)
    document = decide(document, version, left(document, version)[1:2], accept=True).applied_to(document)
    assert (texts(document), times(document)) == (
        ["We built a boat for the old river in June."],
        [(1000, 3000)],
    )


def test_a_moved_word_is_one_change():
    old, new = (
        cues_at((0, 900, text))
        for text in ("I saw it there on the hill today ok", "I today saw it there on the hill ok")
    )
    assert len(described(old, new)) == 1


def test_cues_that_are_cut_differently_are_compared_word_by_word():
    old = cues_at(
        (0, 2000, "We built a boat"), (2000, 4000, "for the river in May."), (5000, 6000, "Thanks.")
    )
    new = cues_at(
        (0, 2900, "We built a boat for the river"), (2900, 4000, "in June."), (5000, 6000, "Thanks.")
    )
    assert described(old, new) == [
        ("Cut differently", "We built a boat [-│-] for the river {+│+} in [-May.-] {+June.+}")
    ]


def test_a_shift_of_the_whole_file_changes_only_times():
    old = subtitle_cues([*LINES, "Yes.", *(line.upper()[::-1] for line in LINES)])
    new = [replace(cue, start_ms=cue.start_ms + 6000, end_ms=cue.end_ms + 6000) for cue in old]
    assert [kind for kind, _text in described(old, new)] == ["Timing (start +6.000 s, end +6.000 s)"] * 9


def test_a_removed_cue_is_not_confused_with_a_neighbour_that_starts_alike():
    old = cues_at((0, 1000, "We are late again."), (2000, 3000, "We are going to build a boat."))
    new = cues_at((2000, 3000, "We are going to build a ship."), (4000, 5000, "Wait!"))
    assert [kind for kind, _text in described(old, new)] == ["Cue removed", "Wording", "Cue added"]


def test_line_breaks_and_emphasis_are_changes_but_rounding_is_not():
    assert described(cues_at((0, 904, "One two\nthree")), cues_at((0, 900, "One\ntwo three"))) == [
        ("Line breaks", "One {+↵+}\ntwo [-↵-] three")
    ]
    document = received()
    italic = toggle_style(document, document.cues("en")[3], "italic", 0, 0).applied_to(document)
    (change,) = left(italic, italic.versions[0])
    restored = decide(italic, italic.versions[0], [change], accept=False).applied_to(italic)
    assert change.kind == "style" and not any(word.style.italic for word in restored.cues("en")[3].words)


def test_putting_edges_on_frames_is_no_change_but_a_step_of_one_frame_is():
    old = cues_at((1015, 2015, "One."), (3000, 4000, "Two."))
    document = project(cues_at((1000, 2040, "One."), (3040, 4000, "Two.")), frame_rate=parse_frame_rate("25"))
    assert [change.pair.start_ms for change in left(document, proposal(old))] == [3040]


def test_chinese_is_compared_by_character():
    old, new = (cues_at((0, 900, text), language="zh") for text in ("我们造了一条船。", "我们买了一条船。"))
    assert described(old, new) == [("Wording", "我们[-造-]{+买+}了一条船。")]


def test_decisions_are_saved_and_undone_and_a_later_edit_opens_the_change_again(tmp_path):
    history = History(retyped(retyped(received(), 1, "We built a ship for the river."), 4, "Thanks."))
    (version,) = history.document.versions
    history.edit("", lambda document: decide(document, version, left(document, version)[:1], accept=True))
    history.edit("", lambda document: decide(document, version, left(document, version), accept=False))
    storage.save(history.document, tmp_path / "talk.talkcue")
    saved = storage.load(tmp_path / "talk.talkcue")
    assert texts(saved) == ["We built a ship for the river.", *LINES[1:]] and not left(saved, version)
    assert len(left(retyped(saved, 1, "We built a raft for the river."), version)) == 1
    history.undo()
    history.undo()
    assert len(left(history.document, version)) == 2


def test_rejecting_a_merge_keeps_the_words_times_and_hidden_fillers():
    document = talk()
    version = version_of(document.cues("en"), "en", "old", VersionKind.EARLIER)
    merged = cue_edits.merge(document, document.cues("en")[1:3], rules_for("ted", "en")).applied_to(document)
    restored = decide(merged, version, left(merged, version), accept=False).applied_to(merged)
    assert [cue.words for cue in restored.cues("en")] == [cue.words for cue in document.cues("en")]


def test_a_template_takes_words_but_not_times():
    document = project(cues_at((0, 900, "One cat.")), template=True)
    version = proposal(cues_at((100, 900, "One dog.")))
    wording, timing = left(document, version)
    with pytest.raises(TalkcueError, match="locked"):
        decide(document, version, [timing], accept=True)
    assert texts(decide(document, version, [wording], accept=True).applied_to(document)) == ["One dog."]


def test_a_review_keeps_each_language_once_until_it_is_edited():
    document = under_review(talk())
    assert [version.cues[0].text for version in document.versions] == ["Good evening.", "Bonsoir."]
    assert under_review(document).versions == document.versions
    again = under_review(retyped(document, 1, "Bonjour.", "fr"))
    assert [version.cues[0].text for version in again.versions] == ["Good evening.", "Bonsoir.", "Bonjour."]


def random_cues(rng, words):
    cues, at_ms = [], rng.randrange(3000)
    while words:
        count, length_ms = rng.randint(1, 7), rng.randrange(200, 3000, 50)
        text = "".join(rng.choice("    \n") + word for word in words[:count]).strip()
        cues.append((at_ms, at_ms + length_ms, text))
        at_ms, words = at_ms + max(50, length_ms + rng.randrange(-500, 500, 50)), words[count:]
    return cues


@pytest.mark.parametrize("seed", range(60))
def test_accepting_every_change_in_any_order_gives_the_other_version(seed):
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(rng.choice((3, 200)))] + ["Ja.", "船", "(Musik)"]
    words = rng.choices(vocabulary, k=1500 if seed < 2 else rng.randrange(60))
    old = random_cues(rng, words)
    if seed % 2:
        new = random_cues(
            rng, [word if rng.random() < 0.9 else "other" for word in words if rng.random() < 0.95]
        )
    else:
        edited = ((start, end + rng.choice((0, 0, 50)), text.replace("w1", "x")) for start, end, text in old)
        new = [cue for cue in edited if rng.random() < 0.9]
    document, version = project(cues_at(*old)), proposal(cues_at(*new))
    for share in (0.5, 1):
        chosen = [change for change in left(document, version) if rng.random() < share]
        document = decide(document, version, chosen, accept=True).applied_to(document)

    def shown(cues):
        return sorted((cue.start_ms, cue.end_ms, cue.text) for cue in cues)

    assert shown(map(version_cue, document.cues("en"))) == shown(version.cues)
