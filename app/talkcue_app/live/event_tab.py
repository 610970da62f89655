"""The tab that chooses the event, its languages and its glossary, and checks that the computer keeps up."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.live.event_setup import UNNAMED, EventSetup, SavedEvent, event_names
from talkcue.models.catalogue import ModelTask, languages_for
from talkcue.models.translation_routes import live_targets_from
from talkcue_app.fields.adaptation import AdaptationBox
from talkcue_app.live.language_list import LanguageList
from talkcue_app.ui.form import FormDialog, FormPage
from talkcue_app.ui.widgets import (
    STRETCH,
    button,
    choose,
    column,
    combo_box,
    configured,
    confirm,
    label,
    row,
    set_text_or_hide,
    variant_options,
)


class EventTab(FormPage):
    """A change of language or adaptation takes effect with the next talk."""

    event_chosen = Signal(str)  # by its name
    languages_changed = Signal()
    glossary_wanted = Signal()
    check_wanted = Signal()

    def __init__(self, event: SavedEvent) -> None:
        super().__init__()
        self._event = event
        names = dict.fromkeys([UNNAMED, *event_names(), event.name])
        self.name = combo_box(_("Event"), ((name or _("Unnamed"), name) for name in names), event.name)
        self.name.setSizeAdjustPolicy(self.name.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._new, self._remove = (
            button(_("New…"), self._ask_for_event),
            button(_("Remove…"), self._ask_to_remove),
        )
        spoken = variant_options(languages_for(ModelTask.LIVE_CAPTIONS), event.setup.language)
        self.language = combo_box(_("Spoken in"), spoken, event.setup.language)
        self.targets = LanguageList(_("Translate into"), most_rows=5)
        self._targets_note = label(tone="muted", wrap=True)
        self._glossary_summary = label(wrap=True)
        glossary = button(_("Edit…  (F3)"), self.glossary_wanted.emit)
        self.adaptation = AdaptationBox()
        self.adaptation.offer("", event.setup.adaptation)
        self._adaptation_problem = configured(label(tone="problem", wrap=True), visible=False)
        self.check = button("", self.check_wanted.emit)
        self.check_report = label(wrap=True)

        choosing, terms = row(self.name, self._new, self._remove), row(self._glossary_summary, glossary)
        for line in (choosing, terms):
            line.setStretch(0, 1)
        self.form.add(_("E&vent"), self.name, choosing)
        self.form.add(_("Spo&ken in"), self.language)
        self.form.add(_("T&ranslate into"), self.targets, column(self.targets, self._targets_note))
        self.form.add(_("&Glossary"), glossary, terms)
        self.form.add(_("Adaptat&ion"), self.adaptation, column(self.adaptation, self._adaptation_problem))
        self.form.add(_("Spee&d"), self.check, row(self.check, STRETCH))
        self.form.addRow(self.check_report)

        self._list_targets()
        self.name.activated.connect(self._name_chosen)
        self.language.activated.connect(self._language_chosen)
        self.targets.changed.connect(self._languages_chosen)
        self.adaptation.picked.connect(self._adaptation_chosen)
        self._summarised: object = None

    def refresh(self, *, is_idle: bool, can_check: bool, is_checking: bool) -> None:
        setup = self._event.setup
        for widget in (self.name, self._new):
            widget.setEnabled(is_idle)
        self._remove.setEnabled(is_idle and self._event.name != UNNAMED)
        self.check.setText(_("Stop the check") if is_checking else _("Check that this computer keeps up"))
        self.check.setEnabled(can_check or is_checking)
        self._targets_note.setText(_note_on_targets(setup, is_idle=is_idle))
        if setup is not self._summarised:  # counting a long glossary is too slow for every poll
            self._summarised = setup
            self._glossary_summary.setText(
                setup.glossary.summary() if setup.glossary.terms else _("No terms")
            )

    def _list_targets(self) -> None:
        """List the possible targets. One that is chosen stays, since --translator may serve it."""
        chosen = self._event.setup.targets
        possible = variant_options(live_targets_from(self.language.currentData()), *chosen)
        self.targets.set_languages([*possible, *((languages.title(code), code) for code in chosen)], chosen)

    def _language_chosen(self) -> None:
        possible = variant_options(live_targets_from(self.language.currentData()), *self.targets.ticked)
        self.targets.set_languages(possible, self.targets.ticked)
        self._languages_chosen()

    def _languages_chosen(self) -> None:
        self._event.change(language=self.language.currentData(), targets=self.targets.ticked)
        self.languages_changed.emit()

    def _adaptation_chosen(self) -> None:
        problem = ""
        try:
            self._event.change(adaptation=self.adaptation.applied_to(self._event.setup.settings).adaptation)
            self.languages_changed.emit()  # for the next talk, like them
        except TalkcueError as error:
            problem = str(error)
            self.adaptation.offer("", self._event.setup.adaptation)
        set_text_or_hide(self._adaptation_problem, problem)

    def _name_chosen(self) -> None:
        name = self.name.currentData()
        choose(self.name, self._event.name)  # it stays so if the other cannot be opened
        if name != self._event.name:
            self.event_chosen.emit(name)

    def _ask_for_event(self) -> None:
        dialog = FormDialog(self, _("New event"), _("Create"))
        name = QLineEdit()
        dialog.add(_("&Name"), name)
        dialog.note(_("It gets this one's languages, look and masked words, and a new glossary and address."))
        dialog.commit = lambda: self._create(name.text())
        if dialog.run():
            self.event_chosen.emit(name.text())

    def _create(self, name: str) -> None:
        event, like = SavedEvent(name), self._event.setup
        if event.name == UNNAMED:
            raise TalkcueError(_("Give the event a name."))
        if not event.is_new:
            raise TalkcueError(_("There is an event “{name}” already.").format(name=event.name))
        event.change(
            language=like.language, targets=like.targets, look=like.look, masked=like.masked, port=like.port
        )
        event.save()
        if event.problem:
            raise TalkcueError(event.problem)

    def _ask_to_remove(self) -> None:
        question = _("Remove “{name}” with its glossary, masked words and address? Its talks' files stay.")
        if confirm(self, question.format(name=self._event.name), _("Remove")):
            self._event.remove()
            if not self._event.problem:
                self.event_chosen.emit(UNNAMED)


def _note_on_targets(setup: EventSetup, *, is_idle: bool) -> str:
    """Say what is ticked, which may be scrolled out of sight, and how much of it the screen shows."""
    notes = [", ".join(map(languages.title, setup.targets)) + "." if setup.targets else _("No translation.")]
    if not {*setup.targets} <= {*setup.look.languages_shown([setup.language, *setup.targets])}:
        notes.append(_("Phones offer each. The Screen tab chooses which the screen shows."))
    if not is_idle:
        notes.append(_("A change applies to the next talk."))
    return " ".join(notes)
