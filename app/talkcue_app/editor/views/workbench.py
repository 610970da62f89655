"""Lays out the views of one open project, and keeps them in step with the playhead."""

from functools import partial
from operator import is_

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from talkcue.editing.source_lock import refuse_if_source_locked
from talkcue.i18n import _
from talkcue.subtitles.speaker_marks import SpeakerMarks
from talkcue_app.editor.state.open_project import OpenProject
from talkcue_app.editor.views.feedback_bars import ChangeBar, CommentBar
from talkcue_app.editor.views.find_bar import FindBar
from talkcue_app.editor.views.full_screen import FullScreenPreview
from talkcue_app.editor.views.marks import Marks
from talkcue_app.editor.views.names_panel import NamesPanel
from talkcue_app.editor.views.offer_bar import OfferBar
from talkcue_app.editor.views.player import Player
from talkcue_app.editor.views.review_panel import ReviewPanel
from talkcue_app.editor.views.table import CueTable
from talkcue_app.editor.views.term_list import TermList
from talkcue_app.editor.views.transport import Transport
from talkcue_app.editor.views.video import VideoView
from talkcue_app.editor.views.waveform import Waveform
from talkcue_app.editor.views.word_menu import WordMenu
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import column, panel


class Workbench(QWidget):
    """The video and the review panel on the left; the cues and the waveform on the right."""

    def __init__(self, project: OpenProject, player: Player, registry: Registry) -> None:
        super().__init__()
        session, selection, reviewer = project.session, project.selection, project.reviewer
        self._session, self._selection, self._reviewer = session, selection, reviewer
        self._assistant, self._background = project.assistant, project.background
        self._player, self._registry = player, registry
        self._scrolls_with_playback = True  # until the person types
        self._subtitled: tuple[object, ...] = ()  # the document, rules and cues that the video shows
        self.marks = Marks(session, project.spelling, project.source_terms)
        self.table = CueTable(session, selection, self.marks, project.comments, registry.has_keys)
        self.editor = self.table.editor
        self.word_menu = WordMenu(self.editor, selection, reviewer, project.spelling, registry)
        self.find_bar = FindBar(session, selection, registry)
        self.video = VideoView(player)
        self.waveform = Waveform(session, selection, player, project.peaks)
        self.review_panel = ReviewPanel(session, reviewer, project.assistant, registry, self.editor)
        self.names_panel = NamesPanel(session, selection, reviewer, project.names, player, registry)
        self.offer_bar = OfferBar(project.names, reviewer, self.names_panel, registry)
        self.comment_bar = CommentBar(project.comments, selection, registry)
        self.change_bar = ChangeBar(project.comparison, registry)
        self.term_list = TermList(selection, project.source_terms, self.marks)
        self._lay_out()
        self.term_list.refresh()
        self.setFocusProxy(self.table)

        self.editor.on_enter = self._end_correction
        self.editor.key_typed.connect(self._key_typed)
        self.editor.refused.connect(self._explain_lock)
        self.editor.clicked.connect(self._word_clicked)
        self.editor.customContextMenuRequested.connect(self._show_context_menu)
        self.editor.escaped.connect(project.completer.dismiss)
        self.editor.escaped.connect(project.assistant.dismiss)
        self.table.times_double_clicked.connect(registry["timing.type"].trigger)
        self.video.double_clicked.connect(registry["view.full_screen"].trigger)
        self.full_screen.finished.connect(self._return_from_full_screen)
        project.completer.offered.connect(self.editor.show_completion)
        project.background.changed.connect(self._explain_empty_table)
        session.changed.connect(self._follow_document)
        selection.moved.connect(self._follow_selection)
        player.moved.connect(self._follow_playhead)
        player.state_changed.connect(self._follow_playback)
        self._explain_empty_table()
        self._follow_document()
        self._follow_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.video.updateGeometry()  # its height is limited by the window's

    def _lay_out(self) -> None:
        self.transport = Transport(self._player, self._registry)
        video_column = column(self.video, self.transport, self.term_list, self.review_panel, spacing=4)
        video_column.setStretchFactor(self.review_panel, 1)
        self.full_screen = FullScreenPreview(self, self.video, video_column, self._registry)
        left = panel(video_column)
        left.setMinimumWidth(330)
        below = (self.comment_bar, self.change_bar, self.offer_bar, self.names_panel)
        cues = panel(column(self.find_bar, _card(self.table), *below))
        right = _splitter(Qt.Orientation.Vertical, cues, _card(self.waveform), first_percent=78)
        layout = column(_splitter(Qt.Orientation.Horizontal, left, right, first_percent=29))
        layout.setContentsMargins(8, 2, 8, 0)
        self.setLayout(layout)

    def _end_correction(self) -> bool:
        """Take the Enter key if the typing is a correction at a stop. Return whether it is."""
        if not self._reviewer.is_walking:
            return False
        self._registry.perform(_("Accept"), self._reviewer.end_correction)
        return True

    def _key_typed(self) -> None:
        self._scrolls_with_playback = False
        self._reviewer.pause_listening()

    def _explain_lock(self) -> None:
        self._registry.perform(_("Typing"), partial(refuse_if_source_locked, self._session.document))

    def _word_clicked(self) -> None:
        self._registry.perform(_("Suggesting"), self._assistant.ask_for_words_quietly)

    def _show_context_menu(self, point: QPoint) -> None:
        self._registry.perform(_("Alternatives"), partial(self.word_menu.show_at, point))

    def _follow_document(self) -> None:
        settings = self._session.document.settings
        self._player.load(self._session.media, settings.track)
        self._player.set_frame_rate(settings.frame_rate)
        self.video.show_style(settings.burn_style)
        self.waveform.follow_selection()
        self._show_subtitle()

    def _follow_selection(self) -> None:
        cell, player = self._selection.cell, self._player
        if cell and not player.playing and not cell.start_ms <= player.position_ms < cell.end_ms:
            player.seek(cell.start_ms)
        self.waveform.follow_selection()
        self._show_subtitle()

    def _follow_playhead(self) -> None:
        self._show_subtitle()
        is_playing_on = self._player.playing and not self._player.passage
        position_ms = self._player.position_ms if is_playing_on else None
        self.table.show_playhead(position_ms, follow=self._scrolls_with_playback)

    def _follow_playback(self) -> None:
        """After a pause, fetch the caret if the table has scrolled away. Otherwise it stays, for timing."""
        player = self._player
        has_scrolled = self._scrolls_with_playback and not player.passage and player.position_ms
        if has_scrolled and not player.playing and not self.table.is_in_view(self._selection.row):
            self._selection.go_to_time(player.position_ms)
        self._scrolls_with_playback = True
        self._follow_playhead()

    def _return_from_full_screen(self) -> None:
        """Pause at the cue that was being watched, since that is the one to mend."""
        self._player.pause()
        self._selection.go_to_time(self._player.position_ms)
        self._selection.take_keyboard()

    def _show_subtitle(self) -> None:
        now_ms = self._player.position_ms
        document, language = self._session.document, self._selection.language
        cues = document.cues_between(language, now_ms, now_ms + 1)
        inputs = (document, self._session.rules[language], *cues)
        if len(inputs) != len(self._subtitled) or not all(map(is_, inputs, self._subtitled)):
            self._subtitled = inputs  # since choosing the speakers' colours goes over the whole talk
            marks = SpeakerMarks(document, self._session.rules[language])
            self.video.show_cues([marks.marked(cue) for cue in cues])

    def _explain_empty_table(self) -> None:
        status = self._background.status()
        if self._background.is_recognising and status and status.download:
            text = _("The first words will appear here once the download has finished.")
        elif self._background.is_recognising:
            text = _(
                "The first words will appear here in a moment.\n"
                "You can edit them while the rest is recognised."
            )
        else:
            keys = self._registry.keys("cue.insert")
            text = _("There are no cues yet. {keys} inserts one at the playhead.").format(keys=keys)
        self.table.set_empty_text(text)


def _card(widget: QWidget) -> QWidget:
    return panel(column(widget, margin=3), "card")


def _splitter(orientation: Qt.Orientation, first: QWidget, second: QWidget, first_percent: int) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([100 * first_percent, 100 * (100 - first_percent)])  # more than any screen, so shares
    return splitter
