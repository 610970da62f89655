"""Puts progress into words, alike in every window and on the command line."""

from talkcue.i18n import _, ngettext, percent
from talkcue.job import Progress

_LONGEST_IN_MINUTES = 90


def progress_text(progress: Progress | None) -> str:
    """Return a line such as "Downloading: 40%, about 6 minutes left". None is work that has yet to report."""
    progress = progress or Progress(_("Starting"))
    parts = []
    if progress.fraction is not None:
        parts.append(percent(progress.fraction, rounds_down=True))
    if progress.seconds_left is not None:
        parts.append(_time_left_text(progress.seconds_left))
    if not parts:
        return f"{progress.stage}…"
    return _("{stage}: {share}").format(stage=progress.stage, share=", ".join(parts))


def _time_left_text(seconds: float) -> str:
    if seconds < 60:
        return _("less than a minute left")
    minutes = round(seconds / 60)
    if minutes <= _LONGEST_IN_MINUTES:
        message = ngettext("about {count} minute left", "about {count} minutes left", minutes)
        return message.format(count=minutes)
    hours = round(minutes / 60)
    return ngettext("about {count} hour left", "about {count} hours left", hours).format(count=hours)
