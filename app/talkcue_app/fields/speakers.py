"""The list in which a person says how many people speak in a recording."""

from PySide6.QtWidgets import QComboBox

from talkcue.i18n import _, number
from talkcue.limits import MAX_SPEAKERS
from talkcue_app.ui.widgets import combo_box


def speaker_count_box(*, offers_off: bool = True) -> QComboBox:
    """Return a list of the values of `SpeakerCount`, set to "auto"."""
    off = [(_("Do not tell them apart"), "off")] if offers_off else []
    counts = ((number(count), count) for count in range(1, MAX_SPEAKERS + 1))
    return combo_box(_("Speakers"), [(_("Find out how many"), "auto"), *off, *counts])
