"""Feedback reports, as a page and as a sheet."""

import zipfile

import lxml.html

from editor_talk import talk
from reviews import received, retyped, sheet_rows
from talkcue.editing import cues
from talkcue.editing.comments import comment_on, put_comments
from talkcue.editing.versions import with_received_versions
from talkcue.feedback.page import write_page
from talkcue.feedback.report import language_to_report, make_report, version_to_report
from talkcue.feedback.sheet import write_sheet

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> &amp; <r>_x0041_</r>'


def with_comment(document, number, text, language="en"):
    comment = comment_on(document, document.cues(language)[number - 1], text, "<b>")
    return put_comments(document, [comment]).applied_to(document)


def report_of(document):
    language = language_to_report(document)
    return make_report(document, language, version_to_report(document, language), "<talk>")


def test_the_page_lists_changes_and_comments_beside_the_source():
    document = with_received_versions(retyped(talk(), 1, "Salut.", "fr"), "talk.talkcue")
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
