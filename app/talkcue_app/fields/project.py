"""The fields for a project's rule profile, quality, target languages and manner of translation."""

from collections.abc import Collection

from PySide6.QtWidgets import QCheckBox, QComboBox

from talkcue import languages
from talkcue.clients.model import Client
from talkcue.document.model import Formality
from talkcue.document.terms import EVERY_LANGUAGE
from talkcue.i18n import _
from talkcue.language_tags import base_language, same_language
from talkcue.models.language_models import chosen_language_model
from talkcue.pipeline import targets_of
from talkcue.subtitles.rules import profile_names
from talkcue.text.normalise import capitalise
from talkcue.translate.backends.server.config import server_in_use
from talkcue_app import preferences
from talkcue_app.ui.widgets import combo_box, variant_options

ADDRESS_TITLES: dict[Formality, str] = {
    "": _("Either"),
    "formal": _("Formal (vous, Sie)"),
    "informal": _("Informal (tu, du)"),
}


class MachineTranslationBox(QCheckBox):
    """Says whether a model may translate."""

    def __init__(self, *, is_allowed: bool) -> None:
        super().__init__(_("Use &machine translation"))
        self.setChecked(is_allowed)

    def follow_client(self, client: Client | None) -> None:
        """Show what the client allows. A ban cannot be overruled here."""
        self.setEnabled(client is None or client.allows_machine_translation)
        if client:
            self.setChecked(client.allows_machine_translation)

    @property
    def bans(self) -> tuple[str, ...]:
        """The value for `Settings.without_machine_translation`."""
        return () if self.isChecked() else (EVERY_LANGUAGE,)


def address_box(chosen: Formality = "") -> QComboBox:
    return combo_box(_("Form of address"), ((title, key) for key, title in ADDRESS_TITLES.items()), chosen)


def profile_title(profile: str) -> str:
    """Return a rule profile's name as it is shown."""
    return "TED" if profile == "ted" else capitalise(profile)


def profile_box(name: str, chosen: str) -> QComboBox:
    """Return a list of the rule profiles. `name` is for screen readers."""
    return combo_box(name, ((profile_title(profile), profile) for profile in profile_names()), chosen)


def quality_box() -> QComboBox:
    """Return a list of the recognition qualities, set to the one that was last used."""
    options = ((_("Fast"), "fast"), (_("Best: fewer errors, up to three times as long"), "best"))
    return combo_box(_("Quality"), options, preferences.text("quality"))


def add_targets(
    box: QComboBox, source: str, leaving_out: Collection[str] = (), *, recorded: bool, chosen: str = ""
) -> None:
    """Add every other language to the list, and mark those that no model or server translates into."""
    with_model = targets_of(source, recorded=recorded, language_model=chosen_language_model())
    has_server = server_in_use() is not None
    for title, code in variant_options(languages.codes(), chosen):
        if code in (source, *leaving_out):
            continue
        if has_server or base_language(code) in with_model or same_language(code, source):
            box.addItem(title, code)
        else:
            box.addItem(_("{language} (no model: starts empty)").format(language=title), code)
