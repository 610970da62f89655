"""Offers the language models as translators, with what each costs."""

from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from talkcue.document.model import Settings
from talkcue.i18n import _
from talkcue.languages import name
from talkcue.models.catalogue import CatalogueEntry, language_models
from talkcue.models.language_models import (
    choose_language_model,
    chosen_language_model,
    costs_of,
    running_costs_of,
)
from talkcue.models.status import is_at_hand
from talkcue_app.background import consent
from talkcue_app.ui.form import FormDialog


class LanguageModelDialog(FormDialog):
    """Stores the choice of model. The caller reads `talk_title`, which belongs to the project."""

    def __init__(self, parent: QWidget, settings: Settings | None) -> None:
        super().__init__(parent, _("Language model"), _("Save"))
        chosen = chosen_language_model()
        self.choices: dict[CatalogueEntry | None, QRadioButton] = {}
        self._add_choice(
            None,
            _("&Only where there is no other model"),
            _("The usual models are small and quick, but see one sentence at a time."),
        )
        for entry in language_models():
            title = _("{model}, for every language that it knows").format(model=entry.short_name)
            self._add_choice(entry, title, _description(entry, settings))
        self.choices[chosen].setChecked(True)
        self.talk_title = QLineEdit(settings.title if settings else "")
        self.add(_("&Title of this talk"), self.talk_title)
        self.form.setRowVisible(self.talk_title, settings is not None)
        if settings:
            self.talk_title.setPlaceholderText(settings.talk_title)
        self.note(
            _(
                "A language model runs on this computer, and sees the glossary, the memory and your last "
                "translations. Qwen also sees the title and the sentences around. The choice holds for every "
                "project, unless a server is on. Sentences that are translated already stay as they are."
            )
        )
        self.first_field = self.choices[chosen]
        self.commit = self._save
        self.setMinimumWidth(600)

    def _add_choice(self, entry: CatalogueEntry | None, title: str, description: str) -> None:
        self.choices[entry] = button = QRadioButton(title)
        button.setAccessibleDescription(description)
        self.form.addRow(button)
        self.form.add_note(description).setIndent(24)

    def _save(self) -> None:
        chosen = next(entry for entry, button in self.choices.items() if button.isChecked())
        choose_language_model(chosen)
        if chosen:
            consent.agree([chosen.id])


def _description(entry: CatalogueEntry, settings: Settings | None) -> str:
    """Return what the model costs, and which of the project's languages it would leave to others."""
    costs = running_costs_of(entry) if is_at_hand(entry) else costs_of(entry)
    codes = [code for code in (settings.language, *settings.targets) if code] if settings else []
    if names := [name(code) for code in codes if not entry.knows(code)]:
        return _("{costs} It does not know {languages}.").format(costs=costs, languages=", ".join(names))
    return costs
