"""Asks for the settings with which a recording or a subtitle file becomes a project."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QWidget

from talkcue import languages
from talkcue.clients.model import Client
from talkcue.document.model import Settings
from talkcue.document.terms import EVERY_LANGUAGE
from talkcue.errors import TalkcueError
from talkcue.files.io import exists
from talkcue.files.media_suffixes import MEDIA_SUFFIXES
from talkcue.i18n import _, ngettext
from talkcue.subtitles.time_notation import clock_time
from talkcue_app import preferences
from talkcue_app.background.editor_tasks import Source, Track
from talkcue_app.fields.adaptation import AdaptationBox
from talkcue_app.fields.client import ClientField
from talkcue_app.fields.context import ContextField
from talkcue_app.fields.downloads import DownloadNote, recording_plan, translation_plan
from talkcue_app.fields.glossary import GlossaryField
from talkcue_app.fields.project import MachineTranslationBox, add_targets, profile_box, quality_box
from talkcue_app.fields.speakers import speaker_count_box
from talkcue_app.ui.choosers import MEDIA, PathField, file_to_open
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import choose, combo_box, configured, variant_options

_AUTOMATIC = 0  # in place of the number of a track or a channel
_MACHINE_TRANSLATION = "machine translation"  # a preference


class _NewProjectDialog(FormDialog):
    """Asks for the client, languages and rules. Once it is confirmed, `settings` holds all the answers."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, heading: str, language: QComboBox, *, recorded: bool
    ) -> None:
        super().__init__(parent, title, verb, heading)
        self.settings = Settings()
        self._is_recorded = recorded
        self.language = language
        self.target = combo_box(_("Translate into"), ())
        self.profile = profile_box(_("Rules"), preferences.text("profile"))
        self.machine_translation = MachineTranslationBox(
            is_allowed=preferences.is_on(_MACHINE_TRANSLATION, default=True)
        )
        self.glossary = GlossaryField(self._basic_settings)
        self.client = ClientField(self, self._basic_settings)
        self.add(_("Cl&ient"), self.client.box, self.client.with_report)
        self.add(f"&{language.accessibleName()}", language)
        self.add(_("&Translate into"), self.target)
        self.add("", self.machine_translation)
        self.add(_("&Rules"), self.profile)
        self.add(_("&Glossary"), self.glossary, self.glossary.with_report)
        self.setMinimumWidth(600)  # for the hints in its fields
        self._offer_targets(preferences.text("target"))
        language.currentIndexChanged.connect(lambda: self._offer_targets(self.target.currentData()))
        for box in (self.language, self.target):
            box.currentIndexChanged.connect(self.glossary.refresh_soon)
        self.client.chosen.connect(self._follow_client)

    def _follow_client(self, client: Client | None) -> None:
        """Show what the client usually asks for."""
        self.machine_translation.follow_client(client)
        if client:
            choose(self.profile, client.profile)
            self._offer_targets(next(iter(client.targets), self.target.currentData()))

    def _offer_targets(self, chosen: str) -> None:
        self.target.clear()
        self.target.addItem(_("No translation"), "")
        add_targets(self.target, self.language.currentData(), recorded=self._is_recorded, chosen=chosen)
        self.target.setCurrentIndex(max(self.target.findData(chosen), 0))

    def _basic_settings(self) -> Settings:
        """Return settings with the chosen languages and rules."""
        target = self.target.currentData()
        targets = (target,) if target else ()
        return Settings(
            self.language.currentData(),
            targets,
            profile=self.profile.currentData(),
            without_machine_translation=self.machine_translation.bans,
        )

    def _settings_with_terms(self) -> Settings:
        """Return the settings with the client's and the glossary's. Raise TalkcueError if either fails."""
        return self.glossary.applied_to(self.client.applied_to(self._basic_settings()))

    def _remember_basic_settings(self) -> None:
        """Remember the answers for the next project, unless they are one client's."""
        if self.client.name:
            return
        preferences.switch(_MACHINE_TRANSLATION, on=self.machine_translation.isChecked())
        preferences.remember("language", self.language.currentData() or preferences.text("language", "en"))
        preferences.remember("target", self.target.currentData())
        preferences.remember("profile", self.profile.currentData())


class RecordingDialog(_NewProjectDialog):
    """Asks how a recording is to be recognised."""

    def __init__(self, parent: QWidget, path: Path, source: Source) -> None:
        spoken = [(_("Detect the language"), ""), *variant_options(source.spoken_languages)]
        language = combo_box(_("Spoken in"), spoken)
        heading = f"{path.name}   ·   {clock_time(source.duration_ms)}" if source.duration_ms else path.name
        super().__init__(parent, _("Subtitle a recording"), _("Start"), heading, language, recorded=True)
        self._path = path
        self._tracks = source.tracks
        self.context = ContextField()
        self.adaptation = AdaptationBox()
        self.client.chosen.connect(self.adaptation.follow_client)
        self.quality = quality_box()
        self.speakers = speaker_count_box()
        tracks = [(_track_title(track), track.number) for track in self._tracks]
        self.track = combo_box(_("Audio track"), [(_("Default"), _AUTOMATIC), *tracks])
        self.channel = combo_box(_("Channel"), ())
        self._lay_out()
        self.downloads = DownloadNote(self)

        self.track.currentIndexChanged.connect(self._offer_channels)
        for box in (self.language, self.target, self.quality):
            box.currentIndexChanged.connect(self._show_downloads)
        self.machine_translation.toggled.connect(self._show_downloads)
        self.commit = self._commit
        self._offer_channels()
        self._show_downloads()

    def _lay_out(self) -> None:
        self.add(_("Conte&xt"), self.context, self.context.with_button)
        self.add(_("A&daptation"), self.adaptation)
        self.add(_("&Quality"), self.quality)
        self.add(_("Spea&kers"), self.speakers)
        self.add(_("&Audio track"), self.track)
        self.form.setRowVisible(self.track, len(self._tracks) > 1)
        self.add(_("&Channel"), self.channel)

    def _show_downloads(self) -> None:
        language, targets = self.language.currentData(), self._basic_settings().machine_targets
        self.downloads.show(recording_plan(language, targets, self.quality.currentData()))

    def _offer_channels(self) -> None:
        """List the channels of the chosen track or, with no choice, those that every track has."""
        chosen = self.track.currentData()
        count = min(track.channels for track in self._tracks if chosen in (_AUTOMATIC, track.number))
        self.channel.clear()
        self.channel.addItem(_("Find the speech"), _AUTOMATIC)
        for number, title in enumerate(_channel_titles(count), 1):
            self.channel.addItem(title, number)
        self.form.setRowVisible(self.channel, count > 1)

    def _commit(self) -> None:
        self._remember_basic_settings()
        self.settings = replace(
            self.adaptation.applied_to(self._settings_with_terms()),
            media=str(self._path),
            track=self.track.currentData() or None,
            channel=self.channel.currentData() or None,
            context=self.context.context,
            quality=self.quality.currentData(),
            speakers=self.speakers.currentData(),
        )
        preferences.remember("quality", self.settings.quality)


class SubtitlesDialog(_NewProjectDialog):
    """Asks how a subtitle file is to be opened, and with which video."""

    def __init__(self, parent: QWidget, path: Path, media: Path | None, language: str = "en") -> None:
        language_box = combo_box(_("Language"), variant_options(languages.codes(), language), language)
        super().__init__(parent, _("Open subtitles"), _("Open"), path.name, language_box, recorded=False)
        self.media = PathField(_("Video"), self._browse, media or _recording_beside(path))
        self.media.setPlaceholderText(_("Optional"))
        self.template = configured(
            QCheckBox(_("It is a template: &keep its cues, times and text")), checked=True
        )
        self.add(_("&Video"), self.media, self.media.with_button)
        self.add("", self.template)
        self.note(
            _("To open a translation beside its source, open the source first, then choose Import subtitles.")
        )
        self.downloads = DownloadNote(self)
        for box in (self.language, self.target):
            box.currentIndexChanged.connect(self._show_downloads)
        self.machine_translation.toggled.connect(self._show_downloads)
        self._show_downloads()
        self.is_for_review = False
        self.review = self.buttons.addButton(_("Revie&w it"), QDialogButtonBox.ButtonRole.ActionRole)
        self.review.setToolTip(_("Keep it as it is now, to report your changes. Nothing is translated."))
        self.review.clicked.connect(self._open_for_review)
        self.commit = self._commit

    def _show_downloads(self) -> None:
        language, targets = self.language.currentData(), self._basic_settings().machine_targets
        self.downloads.show(translation_plan(language, targets))

    def _browse(self) -> Path | None:
        return file_to_open(self, _("Choose the video"), MEDIA)

    def _open_for_review(self) -> None:
        if self.attempt(self._commit_for_review):
            self.is_for_review = True
            self.downloads.show(translation_plan(self.settings.language, ()))
            self.done(self.DialogCode.Accepted)

    def _commit(self) -> None:
        self.settings = replace(self._settings_with_video(), template=self.template.isChecked())
        self._remember_basic_settings()

    def _commit_for_review(self) -> None:
        """No model may fill in what an imported translation lacks, or that would pass for a correction."""
        bans = (EVERY_LANGUAGE,)
        self.settings = replace(self._settings_with_video(), targets=(), without_machine_translation=bans)

    def _settings_with_video(self) -> Settings:
        media = self.media.path
        if media and not (exists(media) and media.is_file()):
            raise TalkcueError(_("There is no file {path}.").format(path=media))
        return replace(self._settings_with_terms(), media=str(media) if media else None)


def without_language(path: Path) -> str:
    """Return a subtitle file's name without its language and suffix: "talk" for "talk.fr.srt"."""
    return languages.split_file_name(path.name)[0]


def _recording_beside(subtitles: Path) -> Path | None:
    candidates = (subtitles.with_name(without_language(subtitles) + suffix) for suffix in MEDIA_SUFFIXES)
    return next((path for path in candidates if path.is_file()), None)


def _track_title(track: Track) -> str:
    number = _("Track {number}").format(number=track.number)
    channels = ngettext("{count} channel", "{count} channels", track.channels).format(count=track.channels)
    return ", ".join(part for part in (number, track.description, channels) if part)


def _channel_titles(count: int) -> list[str]:
    if count == 2:
        return [_("Left"), _("Right")]
    return [_("Channel {number}").format(number=number) for number in range(1, count + 1)]
