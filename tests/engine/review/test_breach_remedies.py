import pytest

from editor_talk import texts
from talkcue.editing.cues import break_lines
from talkcue.errors import TalkcueError
from talkcue.review.breach_remedies import breach_remedies
from talkcue.subtitles.rules import project_rules
from timed_cues import breach_kinds, cue, project

TOO_MUCH = (
    "We walked down to the river in the morning, and then we swam across it to the village on the hill."
)
UNBALANCED = "Yes,\nwe walked down to the river this morning."


def remedies(document):
    return breach_remedies(document, document.cues("en")[0], project_rules(document, "en"))


@pytest.mark.parametrize(
    ("document", "title"),
    [
        (project(cue(0, 2000), cue(2000, 4000)), "Make the gap"),
        (project(cue(0, 2400), cue(2000, 4000)), "End the overlap"),
        (project(cue(0, 300)), "Give it a duration within the rules"),
        (project(cue(0, 1000, "x" * 40)), "Give it time to be read"),
        (project(cue(1200, 3000), shots=[1000]), "Time it to the shot change"),
        (project(cue(0, 6000, TOO_MUCH)), "Split it in two"),
        (project(cue(0, 2000, "")), "Delete the cue"),
        (project(cue(0, 4000, UNBALANCED), profile="ted"), "Break the lines afresh"),
        (project(cue(0, 900, "x" * 40), cue(983, 5000, "too.")), "Merge it with the next cue"),
        (project(cue(0, 3000, "Yes. Then we"), cue(3000, 5000, "swam."), profile="ted"), "Split it in two"),
    ],
)
def test_the_first_remedy_fits_the_breach_and_mends_it(document, title):
    first = remedies(document)[0]
    assert first.title == title
    assert breach_kinds(document) and not breach_kinds(first.patch.applied_to(document))


def test_a_long_line_is_offered_a_line_break_before_a_merge_that_would_close_a_gap_too():
    document = project(
        cue(0, 3000, "We walked down to the river early in the morning"), cue(3000, 4000, "today.")
    )
    titles = [remedy.title for remedy in remedies(document)]
    assert (titles[0], titles[-1]) == ("Break the lines afresh", "Make the gap")
    assert "Merge it with the next cue" in titles


def test_nothing_is_offered_that_a_template_forbids_or_that_would_not_help():
    assert remedies(project(cue(0, 2000), cue(2000, 4000), template=True)) == []
    assert remedies(project(cue(0, 2000, "x" * 60), cue(2083, 3000, "y" * 18))) == []


def test_breaking_lines_afresh_keeps_the_rule_or_says_why_nothing_changes():
    document = project(cue(0, 4000, UNBALANCED), profile="ted")
    rules = project_rules(document, "en")
    document = break_lines(document, document.cues("en"), rules).applied_to(document)
    assert texts(document) == ["Yes, we walked down\nto the river this morning."]
    with pytest.raises(TalkcueError, match="no better place"):
        break_lines(document, document.cues("en"), rules)


def test_no_word_is_passed_to_a_cue_that_is_too_fast_already_or_parted_from_its_article():
    def titles(text, next_end_ms):
        document = project(
            cue(0, 1500, text), cue(1500, next_end_ms, "swam across to the village."), profile="ted"
        )
        return [remedy.title for remedy in remedies(document)]

    move = "Move the last word to the next cue"
    assert move in titles("We walked down there and everybody", 5000)
    assert move not in titles("We walked down there and everybody", 2600)
    assert move not in titles("We walked down there and the children", 5000)
