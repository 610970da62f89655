"""A feedback sheet comes back from a client."""

import random
from dataclasses import replace

import pytest

from editor_talk import texts, times
from reviews import LINES, received, retyped, save_rows, sheet_rows
from talkcue.editing import cues, timing
from talkcue.editing.comments import cue_of, take_proposal
from talkcue.errors import TalkcueError
from talkcue.feedback.corrections import import_corrections
from talkcue.feedback.report import make_report
from talkcue.feedback.returned_sheet import read_corrections
from talkcue.feedback.sheet import write_sheet
from talkcue.subtitles.rules import rules_for

RULES = rules_for("ted", "en")
SHIP = "We built a ship for the river."


class Client:
    def __init__(self, path):
        self.document = retyped(received(), 4, "Thanks a lot.")
        path.write_bytes(write_sheet(make_report(self.document, "en", self.document.versions[0], "talk")))
        self.path, self.rows, self.notices = path, sheet_rows(path), []

    def send_back(self, document=None, above=()):
        document = document or self.document
        corrections = read_corrections(save_rows(self.path, self.rows, above), self.notices.append)
        self.result = import_corrections(document, corrections, RULES)
        return self.result.patch.applied_to(document)


@pytest.fixture
def client(tmp_path):
    return Client(tmp_path / "feedback.xlsx")


def test_an_untouched_sheet_changes_nothing_even_after_an_edit(client):
    edited = retyped(client.document, 1, SHIP)
    assert client.send_back(edited) == edited and not client.notices


def test_a_sheet_may_be_sorted_filtered_and_given_columns_and_a_title(client):
    client.rows[0] |= {"Correction": SHIP, "Your comment": "It is large.", "Checked by": "QC"}
    client.rows[1]["Text"] = LINES[1].replace("\n", " \r\n")
    client.rows[3] |= {"Text": "- Thanks.\r\n- Bye.", "End": "00:00:13,25"}
    client.rows = [dict(reversed(client.rows[at].items())) for at in (3, 1, 0)]
    document = client.send_back(above=[["Round two"], []])
    assert texts(document) == [SHIP, *LINES[1:3], "- Thanks.\n- Bye."] and times(document)[3] == (
        10_000,
        13_250,
    )
    assert [(each.text, cue_of(document, each).text) for each in document.comments] == [
        ("It is large.", SHIP)
    ]
    assert client.result.corrected == 2 and "Checked by" in client.notices[0]
    assert client.send_back(document) == document


def test_a_correction_never_overwrites_an_edit_made_since(client):
    client.rows[0]["Correction"] = SHIP
    document = client.send_back(retyped(client.document, 1, "We built a raft."))
    assert texts(document)[0] == "We built a raft." and client.result.held == 1
    assert client.send_back(document) == document
    taken = take_proposal(document, document.comments[0]).applied_to(document)
    assert texts(taken)[0] == SHIP and not taken.comments


def test_nor_a_merge_nor_new_times(client):
    client.rows[1]["Text"] = "It floats."
    client.rows[3] |= {"Start": "00:00:09,900", "Text": "Thanks."}
    edited = cues.merge(client.document, client.document.cues("en")[:2], RULES).applied_to(client.document)
    edited = timing.shift(edited, edited.cues("en")[-1:], 60_000).applied_to(edited)
    document = client.send_back(edited)
    assert texts(document) == [*texts(edited)[:2], "Thanks."] and times(document) == times(edited)
    assert client.result.held == 2


@pytest.mark.parametrize(
    "cells",
    [{"Correction": "OK"}, {"Text": ""}, {"Text": SHIP, "Correction": "We built a barge for the river."}],
)
def test_what_may_not_be_meant_as_the_cues_text_becomes_a_comment(client, cells):
    client.rows[0] |= cells
    assert texts(client.send_back()) == texts(client.document) and client.result.held


def test_copied_and_added_rows_become_comments(client):
    client.rows += [
        client.rows[0] | {"Text": "for the river."},
        {"Start": "00:00:08,000", "Text": "(Splash)"},
    ]
    client.rows[0]["Text"] = "We built a boat"
    document = client.send_back()
    assert texts(document) == texts(client.document) and client.result.held == 3
    assert "(Splash)" in document.comments[2].text and cue_of(document, document.comments[2]).text == LINES[2]


def test_a_row_inserted_without_times_is_a_comment_on_the_cue_above_it(client):
    client.rows.insert(3, {"Correction": "(Splash)"})
    document = client.send_back()
    assert [cue_of(document, comment).text for comment in document.comments] == [LINES[2]]


def test_a_long_correction_is_broken_into_lines_and_can_be_made_in_a_copy_of_the_file(client):
    client.rows[1]["Correction"] = "It can float, and it has ten rooms on the upper deck."
    assert texts(client.send_back(received()))[1] == "It can float, and it has ten rooms\non the upper deck."


def test_sheets_that_cannot_be_trusted_are_refused(client):
    with pytest.raises(TalkcueError, match="other subtitles"):
        client.send_back(received(["Something else."]))
    first, second = client.rows[:2]
    first["ID"], second["ID"] = second["ID"], first["ID"]
    with pytest.raises(TalkcueError, match=r"line 2: .* only some of the columns are sorted"):
        client.send_back()
    client.rows = [{"Text": row["Text"], "Start": row["Start"]} for row in client.rows]
    with pytest.raises(TalkcueError, match="lost its ID column"):
        client.send_back()


def test_a_templates_times_stay(client):
    client.rows[0]["End"] = "00:00:03,900"
    settings = replace(client.document.settings, template=True)
    assert times(client.send_back(client.document.updated({settings.id: settings}))) == times(client.document)


def test_any_cells_give_a_result_or_a_clear_error(client):
    rng, original = random.Random(0), client.rows
    junk = [
        "",
        "0",
        1.5,
        True,
        "99:99",
        "00:00:00,000",
        "999:00:00",
        "en/0/9/1/0/0/0",
        "en/1/2",
        "\n-",
        "船",
        None,
    ]
    outcomes = set()
    for _attempt in range(150):
        client.rows = [
            {key: rng.choice(junk) if rng.random() < 0.05 else cell for key, cell in row.items()}
            for row in original
        ]
        try:
            outcomes.add(len(client.send_back().cues("en")))
        except TalkcueError:
            outcomes.add("refused")
    assert outcomes == {4, "refused"}
