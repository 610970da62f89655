from dataclasses import replace

import pytest

from editor_talk import talk, texts, times
from talkcue.document.authorship import belongs_to_person
from talkcue.editing.history import History
from talkcue.editing.whole_file.preview import cue_changes, summary_of
from talkcue.editing.whole_file.recutting import recut
from talkcue.errors import TalkcueError
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.rules import Rules, save_profile
from timed_cues import all_words, breach_kinds, cue, project

SCRAPS = (cue(1000, 1600, "We walked"), cue(1600, 2400, "down to the"), cue(2400, 3500, "river."))


def test_scraps_are_joined_within_their_time_and_the_preview_shows_them_together():
    document = project(*SCRAPS, cue(9000, 11_000), profile="ted")
    patch = recut(document, ["en"], "netflix")
    result = patch.applied_to(document)
    assert texts(result) == ["We walked down to the river.", "Yes."]
    assert times(result) == [(1000, 3500), (9000, 11_000)]
    assert result.settings.profile == "netflix"
    assert all(word.start_ms is None for word in result.cues("en")[0].words)
    assert summary_of(cue_changes(document, patch)) == "3 cues become 1."


def test_narrower_rules_cut_every_language_and_one_step_undoes_it(home):
    save_profile("phone", Rules(line_chars=20, lines=1, min_ms=300, chars_per_second=40))
    document = talk()
    history = History(document)
    history.edit("", lambda document: recut(document, document.languages, "phone"))
    result = history.document
    for language in document.languages:
        assert max(map(len, texts(result, language))) <= 20
        assert all_words(result, language) == all_words(document, language)
    assert breach_kinds(result) == []
    assert not any(belongs_to_person(result, "fr", sentence) for sentence in result.source_sentences)
    history.undo()
    assert history.document.items == document.items


@pytest.mark.parametrize("fields", [{"broken_by_hand": True}, {"accepted": ("duration",)}, {"place": 8}])
def test_a_cue_that_a_person_has_settled_or_placed_keeps_its_words(fields):
    document = project(SCRAPS[0], replace(SCRAPS[1], **fields), SCRAPS[2])
    assert texts(recut(document, ["en"], "ted").applied_to(document)) == texts(document)


def test_new_cues_lie_on_frames():
    text = "We walked down to the river in the morning, and then we swam across it to the old village."
    document = project(cue(1000, 7000, text), frame_rate=FrameRate(25))
    spans = times(recut(document, ["en"], "netflix").applied_to(document))
    assert len(spans) == 2 and [ms % 40 for span in spans for ms in span] == [0] * 4


def test_a_template_and_an_unknown_profile_are_refused():
    with pytest.raises(TalkcueError, match="locked"):
        recut(project(*SCRAPS, template=True), ["en"], "ted")
    with pytest.raises(TalkcueError, match="no rule profile"):
        recut(project(*SCRAPS), ["en"], "bbc")
