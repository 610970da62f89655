"""Feedback reports, as a page and as a sheet."""

import zipfile
from dataclasses import replace

import lxml.html

from editor_talk import talk
from reviews import received, retyped, sheet_rows, under_review
from talkcue.editing import cues
from talkcue.editing.comments import comment_on, put_comments
from talkcue.feedback.page import write_page
from talkcue.feedback.report import language_to_report, make_report, version_to_report
from talkcue.feedback.sheet import write_sheet
from talkcue.frame_rate import FrameRate

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> &amp; <r>_x0041_</r>'


def with_comment(document, number, text, language="en"):
    comment = comment_on(document, document.cues(language)[number - 1], text, "<b>")
    return put_comments(document, [comment]).applied_to(document)


def report_of(document):
    language = language_to_report(document)
    return make_report(document, language, version_to_report(document, language), "<talk>")


def test_the_page_lists_changes_and_comments_beside_the_source():
    document = under_review(retyped(talk(), 1, "Salut.", "fr"))
    document = with_comment(retyped(document, 2, "Nous avons bâti un bateau", "fr"), 5, "Good.", "fr")
    page = lxml.html.fromstring(write_page(report_of(document)))
    assert [[cell.text_content() for cell in row][1:] for row in page.xpath("//tr[td]")] == [
        ["We built a bottle\nfor the river,", "Nous avons bâti un hôtel bateau", "Wording", ""],
        ["Thank you, Anna.", "Merci, Anna.", "", "<b>: Good."],
    ]
    assert (page.xpath("//del/text()"), page.xpath("//ins/text()")) == (["hôtel"], ["bateau"])
    assert "1 of 5 cues changed, 1 comment" in page.text_content()


def test_a_comment_on_a_cue_that_was_then_removed_is_reported_with_that_cue():
    document = with_comment(received(), 3, "Not in the video.")
    document = cues.delete(document, document.cues("en")[2:3]).applied_to(document)
    (row,) = (row for row in report_of(document).rows if row.is_noteworthy)
    assert row.what_changed == ["Cue removed"] and row.comments[0][0].text == "Not in the video."


def cells_of(document):
    page = lxml.html.fromstring(write_page(report_of(document)))
    return [[cell.text_content() for cell in row] for row in page.xpath("//tr[td]")]


def test_the_page_gives_the_numbers_of_the_file_that_was_sent_and_the_projects_time_codes():
    document = retyped(received(frame_rate=FrameRate(25)), 4, "Thanks.")
    document = cues.delete(document, document.cues("en")[:1]).applied_to(document)
    removed, reworded = (row[0].splitlines() for row in cells_of(document))
    assert (removed[0], reworded[0]) == ("– (was 1)", "3 (was 4)")
    assert removed[1].startswith("00:00:01:00 – ")


def test_a_translations_report_has_the_comments_on_its_source():
    document = with_comment(with_comment(talk(), 5, "Good.", "fr"), 1, "Misheard?")
    assert [row[-1] for row in cells_of(document)] == ["<b>: (On the source) Misheard?", "<b>: Good."]


def test_new_italics_do_not_hide_a_corrected_word_and_a_new_place_is_named():
    document = retyped(received(), 4, "Thank them.")
    cue = document.cues("en")[3]
    words = tuple(replace(word, style=word.style.changed(italic=True)) for word in cue.words)
    document = document.updated({cue.id: replace(cue, words=words, place=8)})
    ((_numbers, text, change, _comments),) = cells_of(document)
    assert text == "<i> Thank you. them. </i>"
    assert change == "Wording\nEmphasis or position (moved to the top)"


def test_text_stays_text(tmp_path):
    report = report_of(with_comment(retyped(received(), 4, HOSTILE), 4, HOSTILE))
    page = lxml.html.fromstring(write_page(report))
    assert not page.xpath("//script|//r|//talk|//td//p/b") and page.text_content().count(HOSTILE) == 2
    path = tmp_path / "report.xlsx"
    path.write_bytes(write_sheet(report))
    row = sheet_rows(path)[3]
    assert (row["Text"], row["Changes"], row["Comments"]) == (
        HOSTILE,
        f"Thank you. {HOSTILE}",
        f"<b>: {HOSTILE}",
    )
    with zipfile.ZipFile(path) as archive:
        cells = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in cells and b"hyperlink" not in cells
