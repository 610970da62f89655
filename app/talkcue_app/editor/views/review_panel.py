"""Shows the current stop and its alternatives or, when there is none, the top of the queue.

In a translation, the assistant's candidates come under the stop, or take the queue's place.
"""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QToolButton, QWidget

from talkcue.document.model import Document, text_of, visible_words
from talkcue.document.speakers import interface_name
from talkcue.doubts.priority import LEAST_PRIORITY
from talkcue.i18n import _, ngettext, number, percent
from talkcue.languages import name, title
from talkcue.review.queue import ReviewQueue
from talkcue.review.remedies import MOST_REMEDIES, chance_as_it_is, remedies_for
from talkcue.review.stops import ReviewStop, StopReason, words_of
from talkcue.subtitles.time_notation import clock_time
from talkcue.text.normalise import strip_punctuation
from talkcue_app.editor.state.assistant import TranslationAssistant
from talkcue_app.editor.state.candidates import OfferedCandidate
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.candidate_list import CandidateList
from talkcue_app.editor.views.choice_list import ChoiceLine, ChoiceList
from talkcue_app.editor.views.filter_menu import FilterMenu
from talkcue_app.ui import theme
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import (
    button,
    column,
    configured,
    label,
    row,
    set_text_or_hide,
    without_keyboard,
)

_LISTED_STOPS = 25
_CONTEXT_WORDS = 5
_PROGRESS_STEPS = 1000
_Key = Qt.Key

# What accepting a stop is called when it has no words to show.
_ACCEPT_TITLES = {
    StopReason.UNWRITTEN: _("Leave it out"),
    StopReason.DAMAGED: _("Leave it out"),
    StopReason.GAP: _("Nothing is missing"),
    StopReason.SOUND: _("No label"),
    StopReason.NAME: _("Done: go on"),
    StopReason.WORDS: _("Done: go on"),
}
_HELPFUL_COMMANDS = {
    StopReason.NAME: ("review.everywhere",),
    StopReason.SPEAKER: ("cue.speaker",),
    StopReason.GAP: ("review.recognise",),
    StopReason.UNWRITTEN: ("review.recognise",),
    StopReason.STALE: ("translation.again",),
    StopReason.FLAGGED: ("translation.others",),
    StopReason.UNSURE: ("translation.words", "translation.others"),
    StopReason.RULE: ("translation.others",),
}


class ReviewPanel(QFrame):
    """It has the keyboard during a walk, so that digits choose. Other typing goes on to `text_field`."""

    def __init__(
        self,
        session: ProjectSession,
        reviewer: Reviewer,
        assistant: TranslationAssistant,
        registry: Registry,
        text_field: QWidget,
    ) -> None:
        super().__init__()
        self._session, self._reviewer, self._assistant = session, reviewer, assistant
        self._registry, self._text_field = registry, text_field
        self._listed_stops: list[ReviewStop] | None = None
        self._queue_lines: list[ChoiceLine] = []  # for `_listed_stops`

        self.title = label(bold=True, wrap=True)
        self.stops_left = configured(QToolButton(), toolTip=_("Filter the stops"))
        self.stops_left.clicked.connect(registry["review.filter"].trigger)
        self.filter_menu = FilterMenu(self, session, reviewer)
        self._context = label(wrap=True, scale=1.08)
        self._context.setTextFormat(Qt.TextFormat.RichText)
        self.notes = label(tone="muted", wrap=True)
        self.choices = ChoiceList(self._perform)
        self.candidates = CandidateList(assistant, lambda index: self._pick(len(reviewer.choices()) + index))
        self._hint = label(tone="muted", scale=0.85, wrap=True)
        self._start = button("", registry["review.next"].trigger, primary=True)
        without_keyboard(self.stops_left, self._start)
        self._progress = QProgressBar(textVisible=False, maximum=_PROGRESS_STEPS)
        self._progress.setAccessibleName(_("Share of the words that are checked"))
        self._errors_left = label(scale=0.9, wrap=True)
        self._checked_share = label(tone="muted", scale=0.9)
        self._lay_out()

        reviewer.changed.connect(self._refresh)
        reviewer.arrived.connect(self.setFocus)
        assistant.changed.connect(self._refresh)
        session.queue_changed.connect(self._follow_queue)
        self._follow_queue()

    def show_filter(self) -> None:
        self.filter_menu.popup(self.stops_left.mapToGlobal(self.stops_left.rect().bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text, reviewer = event.key(), event.text(), self._reviewer
        is_digit = len(text) == 1 and text in "123456789"
        is_editing_key = _Key.Key_Backspace <= key <= _Key.Key_PageDown  # arrows, Delete, Home and so on
        if key in (_Key.Key_Return, _Key.Key_Enter):
            if reviewer.is_walking:
                self._perform(reviewer.accept)
        elif key == _Key.Key_Space:
            self._perform(reviewer.replay)
        elif key == _Key.Key_Escape:
            self._perform(reviewer.leave)
        elif is_digit and reviewer.is_walking and (reviewer.choices() or self._assistant.candidates):
            self._pick(int(text) - 1)
        elif is_editing_key or (text and text.isprintable()):
            self._pass_to_text_field(event, is_typing=bool(text))

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.commitString() or event.preeditString():
            self._pass_to_text_field(event, is_typing=True)

    def focusNextPrevChild(self, next: bool) -> bool:
        self._registry["review.correct"].trigger()
        return True

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._refresh()
        super().changeEvent(event)

    def _lay_out(self) -> None:
        head, foot = row(self.title, self.stops_left), row(self._errors_left, self._checked_share)
        head.setStretch(0, 1)
        foot.setStretch(0, 1)
        layout = column(
            head,
            self._context,
            self.notes,
            self.choices,
            self.candidates,
            self._hint,
            self._start,
            self._progress,
            foot,
            margin=10,
        )
        self.setLayout(layout)
        self.setProperty("card", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setAccessibleName(_("Review"))

    def _perform(self, action: Callable[[], object]) -> None:
        self._registry.perform(_("Review"), action)

    def _pick(self, index: int) -> None:
        self._perform(partial(self._reviewer.pick, index))

    def _pass_to_text_field(self, event: QEvent, *, is_typing: bool) -> None:
        if is_typing:
            self._registry["review.correct"].trigger()
        else:
            self._text_field.setFocus()
        if self.window().focusWidget() is self._text_field:
            QApplication.sendEvent(self._text_field, event)
        event.accept()

    def _follow_queue(self) -> None:
        self._show_progress()
        self._refresh()

    def _show_progress(self) -> None:
        queue = self._session.queue
        self._errors_left.setText(_errors_text(queue))
        share = percent(queue.checked_share, rounds_down=True)
        self._checked_share.setText(_("{share} checked").format(share=share))
        self._progress.setValue(round(_PROGRESS_STEPS * queue.checked_share))

    def _refresh(self) -> None:
        stop, stops = self._reviewer.stop, self._reviewer.stops
        candidates = () if self._reviewer.is_listening else self._assistant.candidates
        self.stops_left.setText(f"{self._count_text()} ▾")
        self.stops_left.setVisible(bool(self._session.queue.stops))
        self._start.setText(f"{_('Review the next stop')}   {self._registry.keys('review.next')}")
        self._start.setVisible(bool(stops) and not (self._reviewer.is_walking or candidates))
        self._show_lists(stop, candidates)
        self.title.setText(self._title_text(stop, candidates))
        set_text_or_hide(self._context, _context_html(self._session.document, stop) if stop else "")
        set_text_or_hide(self.notes, self._notes_text(stop, candidates))
        set_text_or_hide(self._hint, self._hint_text())
        self._describe_for_screen_readers(stop, candidates)

    def _count_text(self) -> str:
        """Say how many stops are worth the time, and whether the filter hides any."""
        count, stops = self._reviewer.worthwhile_count, self._reviewer.stops
        if count or not stops:
            message = ngettext("{count} stop left", "{count} stops left", count)
        else:
            count = len(stops)
            message = ngettext("{count} optional", "{count} optional", count)
        text = message.format(count=number(count))
        return _("{stops}, filtered").format(stops=text) if self._reviewer.is_filtered else text

    def _show_lists(self, stop: ReviewStop | None, candidates: Sequence[OfferedCandidate]) -> None:
        lines = self._lines_for_stop(stop) if stop else self._lines_for_queue()
        self.choices.show_lines(lines, shrink_to_fit=bool(stop and candidates))
        caps = self._caps_of(candidates)
        self.candidates.show_candidates(candidates, caps, with_first_heading=stop is not None)
        self.candidates.setVisible(bool(candidates))
        self.choices.setVisible(stop is not None or not candidates)

    def _describe_for_screen_readers(
        self, stop: ReviewStop | None, candidates: Sequence[OfferedCandidate]
    ) -> None:
        choices = [f"{line.cap}: {line.text}" for line in self.choices.lines] if stop else []
        caps = self._caps_of(candidates)
        choices += [f"{cap}: {each.text}" for cap, each in zip(caps, candidates, strict=True)]
        self.setAccessibleDescription(f"{self.title.text()}. {self.notes.text()} {'; '.join(choices)}")

    def _title_text(self, stop: ReviewStop | None, candidates: Sequence[OfferedCandidate]) -> str:
        if stop is None:
            if candidates:
                return candidates[0].heading
            return _("Listening through") if self._reviewer.is_listening else _("Review")
        is_sure_word = stop.reason is StopReason.WORDS and stop.priority < LEAST_PRIORITY
        if is_sure_word and not self._reviewer.is_walking:
            return _("Alternatives")
        if stop.language == self._session.document.settings.language:
            return stop.title
        return _("{reason} in {language}").format(reason=stop.title, language=name(stop.language))

    def _notes_text(self, stop: ReviewStop | None, candidates: Sequence[OfferedCandidate]) -> str:
        document, note = self._session.document, self._assistant.note
        if stop:
            # A word that a translator doubts is often wrong, so its stop promises nothing.
            may_stop = self._reviewer.is_walking and not (stop.is_worthwhile or stop.is_about_translation)
            advice = _("You can stop here: most of the remaining stops are right.") if may_stop else ""
            return "\n".join(filter(None, (*stop.notes, note, advice)))
        if self._reviewer.is_listening:
            text = _("Cues are ticked as you hear them. Typing pauses, and {keys} goes on.")
            return text.format(keys=self._registry.keys("play.toggle"))
        is_all_reviewed = document.cues(document.settings.language) and not self._session.queue.stops
        if is_all_reviewed and not (note or candidates):
            text = _("The queue is empty. To catch what it missed, listen through ({keys}).")
            return text.format(keys=self._registry.keys("review.listen"))
        return note

    def _hint_text(self) -> str:
        stop = self._reviewer.stop
        if self._reviewer.is_walking and stop and stop.place_count > 1:
            text = _("Type to correct all  ·  Space plays the next place  ·  {keys} skips")
            return text.format(keys=self._registry.keys("review.next"))
        if self._reviewer.is_walking:
            text = _("Type to correct  ·  Space replays  ·  {keys} skips  ·  Esc leaves")
            return text.format(keys=self._registry.keys("review.next"))
        if self._assistant.has_model:
            text = _("Click a word for others  ·  {keys} for other translations")
            return text.format(keys=self._registry.keys("translation.others"))
        return ""

    def _cap(self, index: int) -> str:
        """Return the name of the key that picks the choice with this index, if there is a digit for it."""
        if index >= MOST_REMEDIES:
            return ""
        return str(index + 1) if self._reviewer.is_walking else self._registry.keys(f"review.pick{index + 1}")

    def _caps_of(self, candidates: Sequence[OfferedCandidate]) -> list[str]:
        first = len(self._reviewer.choices())
        return [self._cap(first + index) for index in range(len(candidates))]

    def _lines_for_stop(self, stop: ReviewStop) -> list[ChoiceLine]:
        """Return a line to accept the stop, one for each choice, and one for each command that may help."""
        reviewer, registry = self._reviewer, self._registry
        words = words_of(self._session.document, stop)
        as_it_is = text_of(words) or _ACCEPT_TITLES.get(stop.reason, _("Accept as it is"))
        confidence = chance_as_it_is(words)
        if stop.name and stop.place_count > 1 and words:
            is_uniform = len(stop.name.spellings) == 1
            as_it_is, confidence = stop.name.spellings[0] if is_uniform else _("Keep each as it is"), None
        if stop.reason is StopReason.SPEAKER and words:
            as_it_is, confidence = interface_name(words[0].speaker), None
        accept_key = _("Enter") if reviewer.is_walking else registry.keys("review.accept")
        lines = [ChoiceLine(accept_key, as_it_is, reviewer.accept, probability=confidence)]
        for index, choice in enumerate(reviewer.choices()):
            pick = partial(reviewer.pick, index)
            lines.append(ChoiceLine(self._cap(index), choice.text, pick, choice.aside, choice.probability))
        is_in_source = stop.language == self._session.document.settings.language
        fix = ["whole.fix"] if any(choice.is_fix for choice in reviewer.choices()) else []
        for command in (*_HELPFUL_COMMANDS.get(stop.reason, ()), *fix):
            action = registry[command]
            is_for_other_column = command.startswith("translation.") and is_in_source
            if action.isEnabled() and not is_for_other_column:
                lines.append(ChoiceLine(registry.keys(command), action.iconText(), action.trigger))
        return lines

    def _lines_for_queue(self) -> list[ChoiceLine]:
        """Return the first stops, with a line where they stop being worth the time."""
        stops = self._reviewer.stops[:_LISTED_STOPS]
        if stops != self._listed_stops:
            self._listed_stops = stops
            self._queue_lines = [self._line_for_queued(stop) for stop in stops]
            if optional := next((stop for stop in stops if not stop.is_worthwhile), None):
                visit = partial(self._reviewer.visit, optional)
                line = ChoiceLine("—", "", visit, _("Optional: most of these are right"), is_key=False)
                self._queue_lines.insert(stops.index(optional), line)
        return self._queue_lines

    def _line_for_queued(self, stop: ReviewStop) -> ChoiceLine:
        document = self._session.document
        aside = "" if stop.language == document.settings.language else title(stop.language)
        if stop.reason in (StopReason.RULE, StopReason.FLAGGED, StopReason.SPEAKER):
            text = stop.notes[0]
        else:
            text = text_of(words_of(document, stop))
            remedies = remedies_for(document, stop)
            if stop.place_count > 1:
                text, aside = strip_punctuation(text), f"×{number(stop.place_count)}"
            elif remedies and remedies[0].text:
                aside = _("or {words}").format(words=remedies[0].text)
        visit = partial(self._reviewer.visit, stop)
        return ChoiceLine(clock_time(stop.start_ms), text or stop.title, visit, aside, is_key=False)


def _errors_text(queue: ReviewQueue) -> str:
    """Say how many wrong words are likely to be left now, and after the stops that are worth the time."""
    now, after = round(queue.expected_errors), round(queue.errors_beyond_worthwhile)
    if not now:
        return ""
    if after < now:
        text = ngettext(
            "About {count} wrong word left, {after} after the stops",
            "About {count} wrong words left, {after} after the stops",
            now,
        )
    else:
        text = ngettext("About {count} wrong word left", "About {count} wrong words left", now)
    return text.format(count=number(now), after=number(after))


def _context_html(document: Document, stop: ReviewStop) -> str:
    """Return the stop's words, marked, among their neighbours in the sentence."""
    sentence = document.sentences(stop.language).get(stop.sentence) if stop.words else None
    words = visible_words(sentence.words) if sentence else []
    indexes = [index for index, word in enumerate(words) if word.id in stop.words]
    if not indexes:
        return ""
    first, last = indexes[0], indexes[-1] + 1
    start, end = max(first - _CONTEXT_WORDS, 0), last + _CONTEXT_WORDS
    before, marked, after = (
        html.escape(text_of(part)) for part in (words[start:first], words[first:last], words[last:end])
    )
    opening = "… " if start > 0 else ""
    closing = " …" if end < len(words) else ""
    colours = theme.current()
    style = f"color: {colours.doubt}; background: {colours.doubt_fill}; font-weight: 600"
    return f'{opening}{before} <span style="{style}">{marked}</span> {after}{closing}'
