"""Writes a feedback report as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from talkcue import languages
from talkcue.feedback.changes import ChangeKind, Pair
from talkcue.feedback.marking import CUE_MARK, LINE_MARK, marked_text, span_text
from talkcue.feedback.report import Report, ReportRow, comment_text
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.text.diff import DiffRun, RunKind

_TAGS: Mapping[RunKind, str] = {"same": "span", "gone": "del", "new": "ins"}
_KEEPING_TIMES = (ChangeKind.WORDS, ChangeKind.LINES, ChangeKind.STYLE)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1b2230; margin: 2rem auto; padding: 0 1.5rem; }
body { max-width: 80rem; }
h1 { font-size: 1.5rem; margin: 0; }
p { margin: .3rem 0; }
table { border-collapse: collapse; width: 100%; margin-top: 1.2rem; }
th { position: sticky; top: 0; background: #f3f4f7; text-align: start; }
th, td { padding: .5rem .7rem; border-bottom: 1px solid #d9dde5; vertical-align: top; }
tr { break-inside: avoid; }
td { white-space: pre-line; overflow-wrap: anywhere; }
td:first-child { width: 1%; white-space: pre; font-variant-numeric: tabular-nums; }
small, .muted { color: #5d6779; }
del { color: #b8300f; background: #fde0d8; }
ins { color: #14529f; background: #dbe9fc; }
.comment { background: #fff4d9; border-inline-start: 3px solid #d99a1c; padding: .2rem .5rem; }
"""


def write_page(report: Report) -> str:
    """Return the page, which lists the cues that changed or have comments."""
    title = _("Feedback on {name}").format(name=report.name)
    subject = languages.title(report.language)
    if report.version:
        subject = _("{language}, compared with {name}").format(language=subject, name=report.version.name)
    counts = " · ".join(f"{kind.label}: {count}" for kind, count in report.counts.most_common())
    legend = _(
        "What was removed is struck through, and what was added is underlined. "
        "{line} is a line break, {cue} ends a cue, and <i> starts italics."
    )
    notes = [counts, legend.format(line=LINE_MARK, cue=CUE_MARK)] if counts else []
    headings = [
        _("Cue"),
        *([_("Source")] if report.has_source else []),
        _("Text"),
        _("Change"),
        _("Comments"),
    ]
    lines = (
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>",
        f"<p>{escape(subject)}</p><p><b>{escape(report.summary)}</b></p>",
        *(f'<p class="muted">{escape(note)}</p>' for note in notes),
        f"<table><thead><tr>{''.join(f'<th>{escape(each)}</th>' for each in headings)}</tr></thead>",
        *(_table_row(report, row) for row in report.rows if row.is_noteworthy),
        "</table>\n",
    )
    return "\n".join(lines)


def marked_html(runs: Iterable[DiffRun], styles: Mapping[RunKind, str] | None = None) -> str:
    """Return the runs as HTML. `styles` has the CSS for each kind, for a viewer that has no style sheet."""
    parts = []
    for run in runs:
        tag, style = ("span", f' style="{styles[run.kind]}"') if styles else (_TAGS[run.kind], "")
        parts.append(f"{run.spacing}<{tag}{style}>{escape(run.text)}</{tag}>")
    return "".join(parts)


def _table_row(report: Report, row: ReportRow) -> str:
    pair = row.pair
    comments = (comment_text(comment) for each in row.comments for comment in each)
    cells = [f"<td>{_numbers(row)}\n<small>{_times(pair, report.document.settings.frame_rate)}</small></td>"]
    if report.has_source:
        source = escape(report.source_text(pair.start_ms, pair.end_ms))
        cells.append(
            f'<td class="muted" {language_attributes(report.document.settings.language)}>{source}</td>'
        )
    cells += (
        f"<td {language_attributes(report.language)}>{marked_html(marked_text(pair.old, pair.new))}</td>",
        "<td><small>" + escape("\n".join(row.what_changed)) + "</small></td>",
        "<td>" + "".join(f'<p class="comment" dir="auto">{escape(text)}</p>' for text in comments) + "</td>",
    )
    return f"<tr>{''.join(cells)}</tr>"


def _numbers(row: ReportRow) -> str:
    """Return the row's cue numbers and, if they differ, those in the file that its reader sent."""
    own, other = _range_text(row.numbers), _range_text(row.other_numbers)
    if other in (own, ""):
        return f"<b>{own}</b>"
    message = _("proposed as {number}") if row.pair.is_proposed else _("was {number}")
    return f"<b>{own or '–'}</b> <small>({escape(message.format(number=other))})</small>"


def _range_text(numbers: Sequence[int]) -> str:
    return f"{numbers[0]}–{numbers[-1]}" if len(numbers) > 1 else "".join(map(str, numbers))


def _times(pair: Pair, rate: FrameRate | None) -> str:
    old, new = span_text(pair.old, rate), span_text(pair.new, rate)
    is_retimed = old != new and any(change.kind not in _KEEPING_TIMES for change in pair.changes)
    return f"<del>{old}</del>\n<ins>{new}</ins>" if old and is_retimed else new


def language_attributes(language: str) -> str:
    return f'lang="{escape(language)}" dir="{"rtl" if languages.is_right_to_left(language) else "ltr"}"'
