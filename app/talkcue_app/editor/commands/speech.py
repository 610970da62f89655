"""The Speech menu: from what was said to what is written."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from talkcue.document.model import Document
from talkcue.document.speakers import speakers_of
from talkcue.editing.recognition import hidden_words, verbatim
from talkcue.editing.settings import change_settings
from talkcue.editing.speakers.manual import rename_speakers
from talkcue.i18n import _
from talkcue_app.editor.dialogs.hidden_words import HiddenWordsDialog
from talkcue_app.editor.dialogs.speakers import SpeakersDialog, ask_speaker_count
from talkcue_app.editor.dialogs.spoken_language import ask_spoken_language
from talkcue_app.editor.project.terms import choose_adaptation, edit_context
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.engine_edits import EngineEdits
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.speaker_search import SpeakerSearch
from talkcue_app.editor.state.term_suggestions import TermSuggestions
from talkcue_app.editor.views.names_panel import NamesPanel
from talkcue_app.ui import choosers
from talkcue_app.ui.registry import Commands

commands: Commands["SpeechMenu"] = Commands(_("&Speech"))


@dataclass(frozen=True)
class SpeechMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    background: BackgroundWork
    engine_edits: EngineEdits
    terms: TermSuggestions
    names_panel: NamesPanel
    speaker_search: SpeakerSearch
    playback: PlaybackControl

    @property
    def _document(self) -> Document:
        return self.session.document

    def _lacks_language(self) -> bool:
        return not self._document.settings.language

    def _has_source_cues(self) -> bool:
        return bool(self._document.cues(self._document.settings.language))

    def _can_punctuate(self) -> bool:
        return self._has_source_cues() and not self.background.is_recognising

    def _can_align_cues(self) -> bool:
        return self._has_source_cues() and self.background.status() is None

    def _can_search_for_terms(self) -> bool:
        settings = self._document.settings
        return self.terms.can_search and bool(settings.glossary or settings.context)

    def _can_listen_again(self) -> bool:
        return self.terms.can_search and self._document.recognised.finished and self.session.media is not None

    def _is_best_quality(self) -> bool:
        return self._document.settings.quality == "best"

    @commands.add("speech.language", _("Spoken language…"), enabled=_lacks_language)
    def name_language(self) -> None:
        if language := ask_spoken_language(self.parent):
            self.background.use_language(language)

    @commands.add("speech.punctuate", _("Punctuate"), enabled=_can_punctuate)
    def punctuate(self) -> None:
        self.engine_edits.punctuate()

    @commands.add("speech.restore", _("Restore what was said"), "Ctrl+J")
    def restore_spoken(self) -> None:
        """Restore the selected cues, or only the selected part of one cue's text."""
        cues, (start, end) = self.selection.selected_cues(), self.selection.caret.span
        only = verbatim.word_ids_between(cues[0], start, end) if len(cues) == 1 and start < end else None
        if patch := verbatim.restore_spoken(self._document, cues, only):
            self.selection.edit(_("Restore what was said"), lambda document: patch)
        else:
            self.messages.tell(_("Nothing here was left out or rewritten."))

    @commands.add("speech.hidden", _("Words that were left out…"))
    def show_hidden_words(self) -> None:
        runs = hidden_words.hidden_runs(self._document)
        if not runs:
            self.messages.tell(_("No words were left out."))
            return
        dialog = HiddenWordsDialog(self.parent, runs)
        if dialog.run():
            self.selection.edit(
                _("Show words"), lambda document: hidden_words.show_runs(document, dialog.ticked())
            )

    @commands.add("speech.speakers", _("Speakers…"), "Shift+F4", starts_group=True)
    def name_speakers(self) -> None:
        speakers = speakers_of(self._document)
        if not speakers:
            self.messages.tell(_("No speakers have been told apart. Choose Speech > Find the speakers."))
            return
        dialog = SpeakersDialog(self.parent, speakers, self.playback.play)
        if dialog.run():
            self.selection.edit(
                _("Rename speakers"), lambda document: rename_speakers(document, dialog.new_names())
            )

    @commands.add(
        "speech.find_speakers", _("Find the speakers…"), enabled=lambda menu: menu.speaker_search.can_search
    )
    def find_speakers(self) -> None:
        if count := ask_speaker_count(self.parent):
            self.speaker_search.search(count)

    @commands.add("speech.script", _("Time a script…"), starts_group=True)
    def align_script(self) -> None:
        self.engine_edits.check_can_align()
        if path := choosers.file_to_open(self.parent, _("Choose the script"), choosers.SCRIPTS):
            self.engine_edits.align_script(path)

    @commands.add("speech.retime", _("Move the cues onto the speech"), enabled=_can_align_cues)
    def align_cues(self) -> None:
        self.engine_edits.check_can_align()
        self.engine_edits.align_cues()

    @commands.add(
        "speech.suggestions",
        _("Suggestions…"),
        "Ctrl+Shift+U",
        enabled=lambda menu: menu.terms.suggestions,
        starts_group=True,
    )
    def review_suggestions(self) -> None:
        """Open the Names panel, which lists the suggestions first."""
        self.names_panel.open()

    @commands.add("speech.terms", _("Search for all terms"), enabled=_can_search_for_terms)
    def search_for_terms(self) -> None:
        self.terms.search_for_all_terms()

    @commands.add("speech.context", _("Context files…"))
    def edit_context(self) -> None:
        edit_context(self.parent, self.session, self.selection, self.terms)

    @commands.add("speech.adaptation", _("Adaptation…"))
    def choose_adaptation(self) -> None:
        choose_adaptation(self.parent, self.session, self.selection, self.terms)

    @commands.add("speech.best", _("Best quality"), checked=_is_best_quality)
    def toggle_best_quality(self) -> None:
        settings = replace(self._document.settings, quality="fast" if self._is_best_quality() else "best")
        self.selection.edit(_("Change quality"), lambda document: change_settings(document, settings))
        if self._is_best_quality() and self._document.recognised.model:
            self.messages.tell(
                _("To apply it to the words that are there, choose Speech > Listen again and suggest.")
            )

    @commands.add("speech.again", _("Listen again and suggest"), enabled=_can_listen_again)
    def listen_again(self) -> None:
        self.terms.reconsider()
