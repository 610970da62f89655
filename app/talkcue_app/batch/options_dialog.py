"""Asks once what is wanted of all the recordings that join the batch together."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QLayout, QListWidget, QListWidgetItem, QWidget

from talkcue import languages
from talkcue.batch.discovery import FoundRecording, recordings_in
from talkcue.batch.model import BatchOptions
from talkcue.batch.outputs import refuse_unwritable
from talkcue.clients.model import Client
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _, ngettext
from talkcue.language_tags import base_language
from talkcue.models.catalogue import recognised_languages
from talkcue.models.language_models import chosen_language_model
from talkcue.pipeline import targets_of
from talkcue.subtitles.formats.registry import DEFAULT_FORMAT, PROJECT, offered_formats
from talkcue_app import preferences
from talkcue_app.fields.adaptation import AdaptationBox
from talkcue_app.fields.client import ClientField
from talkcue_app.fields.context import ContextField
from talkcue_app.fields.downloads import DownloadNote, recording_plan
from talkcue_app.fields.formats import box_grid, format_boxes
from talkcue_app.fields.glossary import GlossaryField
from talkcue_app.fields.project import MachineTranslationBox, profile_box, quality_box
from talkcue_app.fields.speakers import speaker_count_box
from talkcue_app.ui.choosers import PathField
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import choose, combo_box, configured, panel, row, variant_options

_CODE = Qt.ItemDataRole.UserRole
_TARGETS_SHOWN = 4


class BatchOptionsDialog(FormDialog):
    """Once it is confirmed, `recordings` and `options` hold the answers."""

    def __init__(self, parent: QWidget, paths: Sequence[Path], count: int) -> None:
        heading = ngettext("{count} recording", "{count} recordings", count).format(count=count)
        super().__init__(parent, _("Add to the batch"), _("Start"), heading)
        self._paths = paths
        self.recordings: list[FoundRecording] = []
        self.options = BatchOptions(Settings())
        spoken = [(_("Detect for each recording"), ""), *variant_options(recognised_languages())]
        self.language = combo_box(_("Spoken in"), spoken, preferences.text("queue/language"))
        self.targets = configured(QListWidget(), accessibleName=_("Translate into"))
        self.profile = profile_box(_("Rules"), preferences.text("profile"))
        self.machine_translation = MachineTranslationBox(is_allowed=True)
        self.glossary = GlossaryField(self._basic_settings)
        self.client = ClientField(self, self._basic_settings)
        self.context = ContextField()
        self.adaptation = AdaptationBox()
        self.quality = quality_box()
        self.speakers = speaker_count_box()
        usual_formats = preferences.text("queue/formats", f"{PROJECT.name} {DEFAULT_FORMAT.name}").split()
        self.formats = format_boxes((PROJECT, *offered_formats()), usual_formats)
        self.folder = PathField(_("Folder"), lambda: QFileDialog.getExistingDirectory(self, _("Write to")))
        self.folder.setPlaceholderText(_("Beside each recording"))
        self._lay_out()
        self.downloads = DownloadNote(self)
        self._offer_targets(preferences.text("queue/targets", preferences.text("target")).split())
        self.language.currentIndexChanged.connect(lambda: self._offer_targets(self._checked_targets()))
        self.targets.itemChanged.connect(self._show_downloads)
        self.targets.itemChanged.connect(self.glossary.refresh_soon)
        self.language.currentIndexChanged.connect(self.glossary.refresh_soon)
        self.quality.currentIndexChanged.connect(self._show_downloads)
        self.machine_translation.toggled.connect(lambda: self._offer_targets(self._checked_targets()))
        self.client.chosen.connect(self._follow_client)
        self.commit = self._commit

    def _lay_out(self) -> None:
        """Some fields share a row, or the dialog would not fit a small screen."""
        self.add(_("Cl&ient"), self.client.box, self.client.with_report)
        self.add(_("&Spoken in"), self.language, _halves(self.language, _("&Rules"), self.profile))
        self.add(_("&Translate into"), self.targets, _halves(self.targets, "", self.machine_translation))
        self.add(_("&Glossary"), self.glossary, self.glossary.with_report)
        self.add(
            _("Conte&xt"),
            self.context,
            _halves(panel(self.context.with_button), _("A&daptation"), self.adaptation),
        )
        self.add(_("&Quality"), self.quality, _halves(self.quality, _("Spea&kers"), self.speakers))
        self.add(_("&Formats"), self.formats[PROJECT.name], box_grid(self.formats.values(), columns=5))
        self.add(_("&Write to"), self.folder, self.folder.with_button)
        self.note(_("A file that somebody has edited is never replaced."))
        self.setMinimumWidth(840)  # for the formats' names

    def _follow_client(self, client: Client | None) -> None:
        """Show what the client usually asks for."""
        self.machine_translation.follow_client(client)
        self.adaptation.follow_client(client)
        if client:
            choose(self.profile, client.profile)
            self._offer_targets(client.targets or self._checked_targets())

    def _basic_settings(self) -> Settings:
        """Return settings with the chosen languages and rules."""
        return Settings(
            self.language.currentData(),
            self._checked_targets(),
            profile=self.profile.currentData(),
            without_machine_translation=self.machine_translation.bans,
        )

    def _offer_targets(self, chosen: Sequence[str]) -> None:
        """List the languages that the spoken one can be translated into, with the chosen ones first."""
        source = self.language.currentData()
        needs_model = self.machine_translation.isChecked()
        codes = (
            targets_of(source, recorded=True, language_model=chosen_language_model())
            if needs_model
            else languages.codes()
        )
        self.targets.clear()
        with_own = (*codes, base_language(source)) if source else codes  # for the source's other variants
        options = [option for option in variant_options(with_own, *chosen) if option[1] != source]
        for title, code in sorted(options, key=lambda option: option[1] not in chosen):
            item = QListWidgetItem(title)
            item.setData(_CODE, code)
            item.setCheckState(Qt.CheckState.Checked if code in chosen else Qt.CheckState.Unchecked)
            self.targets.addItem(item)
        self.targets.setFixedHeight(_TARGETS_SHOWN * max(self.targets.sizeHintForRow(0), 20) + 6)
        self._show_downloads()

    def _checked_targets(self) -> tuple[str, ...]:
        items = map(self.targets.item, range(self.targets.count()))
        return tuple(item.data(_CODE) for item in items if item.checkState() is Qt.CheckState.Checked)

    def _show_downloads(self) -> None:
        language, targets = self.language.currentData(), self._basic_settings().machine_targets
        self.downloads.show(recording_plan(language, targets, self.quality.currentData()))

    def _commit(self) -> None:
        """Gather the answers, and remember them. Raises TalkcueError for one that will not do."""
        formats = tuple(name for name, box in self.formats.items() if box.isChecked())
        if not formats:
            raise TalkcueError(_("Choose at least one format."))
        if self.folder.path:
            refuse_unwritable(self.folder.path)
        settings = self.client.applied_to(self._basic_settings())
        settings = replace(
            settings,
            context=self.context.context,
            quality=self.quality.currentData(),
            speakers=self.speakers.currentData(),
        )
        settings = self.adaptation.applied_to(self.glossary.applied_to(settings))
        self.recordings = recordings_in(self._paths, self.folder.path)
        self.options = BatchOptions(settings, formats, bom=preferences.is_on("export/bom"))
        preferences.remember("queue/language", settings.language)
        preferences.remember("queue/targets", " ".join(settings.targets))
        preferences.remember("queue/formats", " ".join(formats))


def _halves(left: QWidget, title: str, right: QWidget) -> QLayout:
    """Return a row of two fields, with a caption for the second. Such rows line up with one another."""
    caption = configured(QLabel(title), minimumWidth=70)
    caption.setBuddy(right)
    right.setMinimumWidth(230)
    halves = row(left, caption, right, spacing=14)
    halves.setStretchFactor(left, 1)
    return halves
