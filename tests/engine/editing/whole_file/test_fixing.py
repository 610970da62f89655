import random
from collections import Counter
from dataclasses import replace

import pytest

from editor_talk import texts, times
from talkcue.editing.whole_file.fixing import KINDS_BY_NAME, FixOptions, fix_breaches
from talkcue.frame_rate import FrameRate
from timed_cues import all_words, breach_kinds, cue, project

LONG_LINE = "We walked down to the river, and then we swam across it."
TOO_MUCH = (
    "We walked down to the river in the morning, and then we swam across it to the village on the hill."
)


def fixed(document, **options):
    return fix_breaches(document, ["en"], FixOptions(**options)).applied_to(document)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([(1000, 3000), (3000, 5000)], [(1000, 2917), (3000, 5000)]),
        ([(1000, 4500), (3000, 5000)], [(1000, 2917), (3000, 5000)]),
        ([(1000, 1300)], [(1000, 1833)]),
        ([(1000, 12_000)], [(1000, 8000)]),
    ],
)
def test_ends_move_before_starts_do(before, after):
    result = fixed(project(*(cue(*span) for span in before)))
    assert times(result) == after


def test_starts_give_way_where_ends_alone_cannot_mend_a_short_cue():
    result = fixed(project(cue(1000, 1700), cue(1700, 4000)))
    (first_ms, _end_ms), (second_ms, _end_ms) = times(result)
    assert breach_kinds(result) == []
    assert (1000 - first_ms) + (second_ms - 1700) <= 260


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((5200, 8000), (5000, 8000)),
        ((4920, 8000), (5000, 8000)),
        ((4600, 8000), (4520, 8000)),
        ((2000, 4680), (2000, 4920)),
        ((2000, 5080), (2000, 4920)),
        ((2000, 5400), (2000, 5480)),
        ((2000, 7000), (2000, 7000)),
    ],
)
def test_an_edge_goes_onto_a_shot_change_or_clear_of_it(before, after):
    result = fixed(project(cue(*before), shots=[5000], frame_rate=FrameRate(25)))
    assert times(result)[0] == pytest.approx(after, abs=40)
    assert breach_kinds(result) == []


def test_a_cue_runs_on_past_a_shot_change_rather_than_leave_while_it_is_still_said():
    spoken = cue(2000, 5450)
    spoken = replace(spoken, words=(replace(spoken.words[0], start_ms=2000, end_ms=5450),))
    result = fixed(project(spoken, cue(5533, 8000), shots=[5000]))
    assert times(result)[0] == pytest.approx((2000, 5500), abs=20)
    assert breach_kinds(result) == []


def test_a_cue_is_lengthened_for_reading_but_not_taken_far_from_its_speech():
    assert times(fixed(project(cue(1000, 2000, "x" * 40)))) == [(1000, 3000)]
    hemmed_in = project(cue(0, 1000, "x" * 40), cue(1083, 4000))
    assert times(fixed(hemmed_in)) == times(hemmed_in)


def test_lines_are_broken_and_too_much_text_is_split_unless_that_is_forbidden():
    document = project(cue(0, 4000, LONG_LINE), cue(5000, 11_000, TOO_MUCH))
    result = fixed(document)
    assert texts(result)[0] == "We walked down to the river,\nand then we swam across it."
    assert len(texts(result)) == 3 and breach_kinds(result) == []
    assert all_words(result) == all_words(document)
    assert texts(fixed(document, may_split=False))[1] == TOO_MUCH


def test_a_persons_choices_stay():
    document = project(
        cue(0, 400, accepted=("duration",)), cue(1000, 5000, f"{LONG_LINE}\nYes.", broken_by_hand=True)
    )
    assert not fix_breaches(document, ["en"], FixOptions())


def test_only_the_chosen_kinds_are_mended():
    result = fixed(project(cue(0, 4000, LONG_LINE), cue(4000, 4300)), kinds=KINDS_BY_NAME["gaps"])
    assert breach_kinds(result) == ["line length", "duration"]


def test_a_template_keeps_its_cues_and_times():
    document = project(cue(0, 4000, LONG_LINE), cue(4000, 4300, TOO_MUCH), template=True)
    assert times(fixed(document)) == times(document)
    assert "\n" in texts(fixed(document))[0]


def test_cues_that_are_meant_to_be_shown_together_still_are():
    at_top = project(cue(0, 2000), cue(500, 6000, "EXIT", place=8), cue(2000, 4000))
    assert times(fixed(at_top)) == [(0, 1917), (500, 6000), (2000, 4000)]
    talking_at_once = project(cue(0, 3000, "x" * 40), cue(100, 3000, "y" * 40))
    assert times(fixed(talking_at_once)) == times(talking_at_once)


@pytest.mark.parametrize("rate", [None, FrameRate(25), FrameRate(30000, 1001)])
@pytest.mark.parametrize("seed", range(8))
def test_random_files_lose_their_breaches_and_nothing_else(seed, rate):
    rng, snap = random.Random(seed), rate.snap if rate else int
    cues, at_ms = [], 0
    for _ in range(40):
        end_ms = at_ms + rng.choice([700, 1200, 2000, 3000, 7400]) + rng.randrange(200)
        cues.append(cue(snap(at_ms), snap(end_ms), " ".join(["word"] * rng.randint(1, 8))))
        at_ms = end_ms + rng.choice([-200, 0, 0, 40, 300, 2000])
    shots = [snap(ms + rng.randrange(2000)) for ms in range(2000, at_ms, 4000)]
    document = project(*cues, shots=shots, frame_rate=rate)
    result = fixed(document)
    left = Counter(breach_kinds(result))
    assert set(left) <= {"reading speed", "shot change"}
    assert left["shot change"] <= 1
    assert all_words(result) == all_words(document)
    for (old_start_ms, _end_ms), (start_ms, end_ms) in zip(times(document), times(result), strict=True):
        assert abs(start_ms - old_start_ms) <= 650
        assert (snap(start_ms), snap(end_ms)) == (start_ms, end_ms)
