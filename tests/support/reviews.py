"""Small projects under review, and their feedback sheets as a client would change them."""

from python_calamine import CalamineWorkbook

from editor_talk import subtitle_cues
from talkcue.document.model import Cue, Document, Recognised, Settings
from talkcue.document.versions import VersionKind
from talkcue.editing.versions import start_review, version_of
from talkcue.editing.words import retype
from talkcue.text.cue_sentences import with_sentences
from talkcue.text.words import words_from
from workbooks import write_workbook

LINES = [
    "We built a boat for the river.",
    "It can float, and it has\ntwelve rooms on the upper deck.",
    "Guests catch a lot of fish.",
    "Thank you.",
]


def cues_at(*spans_and_texts, language="en"):
    return with_sentences(
        Cue(language, start, end, words_from(text, language)) for start, end, text in spans_and_texts
    )


def project(cues, **settings):
    return Document.of(
        Settings(cues[0].language if cues else "en", **settings), [Recognised(finished=True), *cues]
    )


def received(lines=LINES, **settings):
    """Return a project as it is once a file with these lines has been opened for review."""
    cues = subtitle_cues(lines)
    version = version_of(cues, "en", "talk.en.srt", VersionKind.RECEIVED)
    return project(cues, **settings).updated({version.id: version})


def under_review(document):
    return start_review(document, "talk.talkcue").applied_to(document)


def retyped(document, number, text, language="en"):
    return retype(document, document.cues(language)[number - 1], text).applied_to(document)


def sheet_rows(path):
    """Return the first sheet's rows as dictionaries by heading."""
    heading, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    return [dict(zip(heading, row, strict=True)) for row in rows]


def save_rows(path, rows, above=()):
    heading = list(dict.fromkeys(title for row in rows for title in row))
    return write_workbook(
        path, {"Sheet": [*above, heading, *([row.get(title) for title in heading] for row in rows)]}
    )
