"""Lets a person choose a rule profile, or make their own."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QWidget

from talkcue import languages
from talkcue.i18n import _
from talkcue.subtitles.rules import Rules, is_built_in, rules_for, save_profile
from talkcue.text.sound_labels import LABEL_EXAMPLES, Sound, label_of
from talkcue_app.fields.project import profile_box, profile_title
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import combo_box


@dataclass(frozen=True, slots=True)
class _NumberField:
    """How one of the numbers in `Rules` is asked for."""

    title: str
    least: int
    most: int
    unit: str = ""
    decimals: int = 0
    step: float = 1

    def spin_box(self) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=self.decimals, minimum=self.least, maximum=self.most)
        box.setSuffix(f" {self.unit}" if self.unit else "")
        box.setSingleStep(self.step)
        return box


_NUMBER_FIELDS = {
    "line_chars": _NumberField(_("Longest &line"), 1, 200, _("characters")),
    "lines": _NumberField(_("Lines in a &cue"), 1, 6),
    "chars_per_second": _NumberField(_("Reading &speed"), 1, 99, _("characters a second"), decimals=1),
    "min_ms": _NumberField(_("S&hortest cue"), 0, 60_000, "ms"),
    "max_ms": _NumberField(_("L&ongest cue"), 1, 60_000, "ms"),
    "gap_ms": _NumberField(_("&Gap between cues"), 0, 5000, "ms"),
    "gap_frames": _NumberField(_("Gap, if timed in &frames"), 0, 100, _("frames")),
    "shot_ms": _NumberField(_("&Distance from shot changes"), 0, 2000, "ms"),
    "balance": _NumberField(_("Shorter line, at least"), 0, 1, _("of the longer"), decimals=2, step=0.05),
}
_SPEAKER_MARKS = (
    (_("Dashes, where two share a cue"), "dashes"),
    (_("Names, at each change"), "names"),
    (_("Colours"), "colours"),
    (_("Voice tags only"), "voices"),
)


class RulesDialog(FormDialog):
    """Once it is confirmed, `profile` names the one to use. Changed figures are saved as the user's own."""

    def __init__(self, parent: QWidget, profile: str, language: str) -> None:
        heading = _("Rules for {language}").format(language=languages.name(language))
        super().__init__(parent, _("Rules"), _("Use these rules"), heading)
        self.profile = profile
        self._language = language
        self._profile_values: dict[str, Any] = {}  # the fields of the chosen profile's rules
        self.profiles = profile_box(_("Profile"), profile)
        self.numbers = {name: field.spin_box() for name, field in _NUMBER_FIELDS.items()}
        self.sentences_apart = QCheckBox(_("Keep one sentence's end &apart from the next one's start"))
        self.speaker_marks = combo_box(_("Speakers"), _SPEAKER_MARKS)
        labels = [(label_of(Sound.APPLAUSE, language, each) or each, each) for each in LABEL_EXAMPLES]
        self.sound_label = combo_box(_("Sound labels"), labels)
        self.own_name = QLineEdit()

        self.add(_("&Profile"), self.profiles)
        for name, box in self.numbers.items():
            self.add(_NUMBER_FIELDS[name].title, box)
        self.add(_("Spea&kers"), self.speaker_marks)
        self.add(_("Sound la&bels"), self.sound_label)
        self.add("", self.sentences_apart)
        self.add(_("Save as"), self.own_name)
        self.note(_("The profile holds for the whole project. Cues that exist are checked, not cut again."))

        self._show_profile()
        self.profiles.currentIndexChanged.connect(self._show_profile)
        for box in self.numbers.values():
            box.valueChanged.connect(self._enable_name)
        self.sentences_apart.toggled.connect(self._enable_name)
        self.speaker_marks.currentIndexChanged.connect(self._enable_name)
        self.sound_label.currentIndexChanged.connect(self._enable_name)
        self.commit = self._commit

    def _show_profile(self) -> None:
        profile = self.profiles.currentData()
        rules = rules_for(profile, self._language)
        self._profile_values = rules.profile_values()
        for name, box in self.numbers.items():
            box.setValue(self._profile_values[name])
        self.sentences_apart.setChecked(rules.sentences_apart)
        self.speaker_marks.setCurrentIndex(self.speaker_marks.findData(rules.speaker_marks))
        self.sound_label.setCurrentIndex(self.sound_label.findData(rules.sound_label))
        if is_built_in(profile):
            self.own_name.setText(_("My {profile}").format(profile=profile_title(profile)))
        else:
            self.own_name.setText(profile)
        self._enable_name()

    def _changes(self) -> dict[str, Any]:
        """Return the values that differ from the chosen profile's, by the names of their fields."""
        values = {
            name: box.value() if box.decimals() else round(box.value()) for name, box in self.numbers.items()
        }
        values["sentences_apart"] = self.sentences_apart.isChecked()
        values["speaker_marks"] = self.speaker_marks.currentData()
        values["sound_label"] = self.sound_label.currentData()
        return {name: value for name, value in values.items() if value != self._profile_values[name]}

    def _enable_name(self) -> None:
        self.own_name.setEnabled(bool(self._changes()))

    def _commit(self) -> None:
        self.profile = self.profiles.currentData()
        if changes := self._changes():
            own_name = self.own_name.text().strip()
            rules = Rules(**self._profile_values | changes)
            save_profile(own_name, rules, self._language, based_on=self.profile)
            self.profile = own_name
