from dataclasses import replace

from editor_talk import subtitle_cues, subtitles
from talkcue.editing.importing import import_cues
from talkcue.translate.placement.template_mismatch import template_mismatch

FRENCH = subtitle_cues(["Un.", "Deux.", "Trois."], "fr")


def report_on(cues):
    document = subtitles(["One.", "Two.", "Three."], template=True)
    return template_mismatch(import_cues(document, "fr", cues).applied_to(document), "fr")


def test_the_same_cues_need_no_report():
    assert report_on(FRENCH) == ""


def test_a_missing_cue_is_named():
    assert report_on([FRENCH[0], FRENCH[2]]) == (
        "The cues in French do not match the template: they number 2, against 3. "
        "1 of the template's has none with its times: cue 2."
    )


def test_other_times_are_reported_although_the_counts_agree():
    report = report_on([*FRENCH[:2], replace(FRENCH[2], end_ms=FRENCH[2].end_ms + 500)])
    assert "both have 3" in report
    assert report.endswith("cue 3. 1 has times of its own.")
