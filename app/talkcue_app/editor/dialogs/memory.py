"""Lets a person look through the translation memory, add to it, export it and remove pairs."""

import html
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialogButtonBox,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from talkcue import languages
from talkcue.document.model import Document
from talkcue.editing.translation.status import proofread_pairs
from talkcue.i18n import _, ngettext, number
from talkcue.job import Job
from talkcue.memory.manage import export_memory, import_files, origin_title, remove_pairs
from talkcue.memory.reading import direction_name
from talkcue.memory.store import Pair, PairCount, TranslationMemory, users_memory
from talkcue.subtitles.formats.registry import has_subtitle_suffix, subtitle_suffixes
from talkcue.tables.reading import TABLE_SUFFIXES
from talkcue.text.normalise import capitalise
from talkcue_app import preferences
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.ui.choosers import file_filter, file_to_save, files_to_open
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import (
    STRETCH,
    ask_which,
    button,
    combo_box,
    configured,
    label,
    row,
    set_text_or_hide,
)

_MOST_PAIRS_LISTED = 200
_MOST_REPORT_LINES = 6


class _Direction(NamedTuple):
    source: str
    target: str


class _Change(NamedTuple):
    """What to tell of some work on the memory, and what the memory holds after it."""

    report: str
    counts: list[PairCount]


class MemoryDialog(FormDialog):
    """Changes take effect at once. What is removed is first written to a file, unless that is declined."""

    def __init__(
        self, parent: QWidget, document: Document | None, target: str | None, client: str = ""
    ) -> None:
        """Show the client's memory, or with no client the person's own."""
        title = (
            _("Translation memory of {client}").format(client=client) if client else _("Translation memory")
        )
        super().__init__(parent, title, _("Close"))
        self.has_imported = False
        self._client, self._memory = client, users_memory(client)
        self._worker = Worker(
            call_on_interface_thread, on_change=self._enable_controls, on_failure=self._show_failure
        )
        self._searcher = Worker(call_on_interface_thread, on_failure=self._show_failure)
        self._document = document
        self._own_direction = _Direction(document.settings.language, target) if document and target else None
        self._counts: list[PairCount] = []
        self._directions: list[_Direction] = []  # as `direction` lists them
        self._listed_pairs: list[Pair] = []

        self.direction = combo_box(_("Languages"), ())
        self.origin = combo_box(_("Origin"), ())
        self.search = configured(
            QLineEdit(), placeholderText=_("Search"), clearButtonEnabled=True, accessibleName=_("Search")
        )
        self.list = configured(QTreeWidget(), rootIsDecorated=False, columnCount=2, accessibleName=_("Pairs"))
        self.summary = label(tone="muted", wrap=True)
        self.report = label(wrap=True)
        self.import_button = button(_("Import…"), self._choose_and_import)
        self.add_button = button(_("Add this project"), self._add_project)
        self.export_button = button(_("Export…"), self._export)
        self.remove_button = button(_("Remove…"), self._remove)
        self._lay_out()

        self.direction.activated.connect(self._offer_origins)
        self.origin.activated.connect(self._search)
        self.search.textChanged.connect(self._search)
        self.list.itemSelectionChanged.connect(self._enable_controls)
        self._start(lambda: "")  # which only counts the pairs

    @property
    def is_busy(self) -> bool:
        return bool(self._worker.tasks or self._searcher.tasks)

    def done(self, result: int) -> None:
        self._worker.close()
        self._searcher.close()
        super().done(result)

    def import_paths(self, paths: Sequence[Path]) -> None:
        """Add the files' pairs. Files that do not name their languages are taken to be in those shown."""
        self.has_imported = True
        self._start(partial(_import, self._memory, paths, self._shown_direction()), _("Importing…"))

    def _lay_out(self) -> None:
        self.origin.setSizeAdjustPolicy(self.origin.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.origin.setMinimumContentsLength(40)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.add_button.setToolTip(
            _("Let this client's projects reuse the translations that you edited, checked or imported")
            if self._client
            else _(
                "Let projects that have no client reuse the translations that you edited, checked or imported"
            )
        )
        # There is nothing to cancel, and Enter in the search field must not close the dialog.
        self.buttons.removeButton(self.buttons.button(QDialogButtonBox.StandardButton.Cancel))
        self.confirm.setDefault(False)
        self.confirm.setAutoDefault(False)

        self.body.insertLayout(0, row(self.direction, self.origin, self.search))
        self.body.insertWidget(1, self.list, 1)
        self.body.insertWidget(2, self.summary)
        self.body.insertWidget(3, self.report)
        self.body.removeWidget(self.buttons)
        actions = (self.import_button, self.add_button, self.export_button, self.remove_button)
        self.body.addLayout(row(*actions, STRETCH, self.buttons))
        self.first_field = self.search
        self.resize(860, 560)

    def _start(self, change: Callable[[], str], interim_report: str = "") -> None:
        """Make a change to the memory in the background, and then show its report and the memory afresh."""

        def work(job: Job) -> Iterator[_Change]:
            yield _Change(change(), self._memory.pair_counts())

        self.problem.hide()
        set_text_or_hide(self.report, interim_report)
        self._worker.start(Task(_("Translation memory"), work, self._show_change))

    def _show_change(self, change: _Change) -> None:
        """Show the report, and turn to a direction that the change affected if the shown one is not."""
        set_text_or_hide(self.report, change.report)
        is_first_count = not self._counts
        affected = [_direction_of(count) for count in change.counts if count not in self._counts]
        self._counts = change.counts
        direction = self._shown_direction() or self._own_direction
        if affected and not is_first_count and direction not in affected:
            direction = affected[0]
        self._offer_directions(direction)

    def _show_failure(self, message: str) -> None:
        set_text_or_hide(self.report, "")
        self.show_problem(message)

    def _offer_directions(self, chosen: _Direction | None) -> None:
        own = [self._own_direction] if self._own_direction else []
        self._directions = list(dict.fromkeys([*own, *map(_direction_of, self._counts)]))
        self.direction.clear()
        self.direction.addItems([capitalise(direction_name(*direction)) for direction in self._directions])
        if chosen and chosen in self._directions:
            self.direction.setCurrentIndex(self._directions.index(chosen))
        self._offer_origins()

    def _offer_origins(self) -> None:
        self.origin.clear()
        self.origin.addItem(_("From anywhere"), None)
        for count in self._shown_counts():
            self.origin.addItem(_short_title(count.origin), count.origin)
        self._search()

    def _shown_direction(self) -> _Direction | None:
        return self._directions[self.direction.currentIndex()] if self._directions else None

    def _shown_counts(self) -> list[PairCount]:
        """Return the groups of pairs in the chosen direction and from the chosen origin."""
        direction, origin = self._shown_direction(), self.origin.currentData()
        return [
            count
            for count in self._counts
            if _direction_of(count) == direction and origin in (None, count.origin)
        ]

    def _search(self) -> None:
        direction, text, origin = self._shown_direction(), self.search.text(), self.origin.currentData()

        def work(job: Job) -> Iterator[list[Pair]]:
            if direction is None:
                yield []
            else:
                yield self._memory.pairs_containing(*direction, text, _MOST_PAIRS_LISTED, origin)

        self.list.setHeaderLabels([languages.title(code) for code in direction or ("", "")])
        self._searcher.cancel()
        self._searcher.start(Task(_("Searching the memory"), work, self._show_pairs))

    def _show_pairs(self, pairs: Sequence[Pair]) -> None:
        self._listed_pairs = list(pairs)
        self.list.clear()
        for pair in pairs:
            item = QTreeWidgetItem(self.list, list(pair))
            for column, text in enumerate(pair):
                item.setToolTip(column, f"<p>{html.escape(text)}</p>")  # only rich text wraps
        self.summary.setText(_summary(len(pairs), total=sum(each.count for each in self._shown_counts())))
        self._enable_controls()

    def _enable_controls(self) -> None:
        is_idle = not self._worker.tasks
        has_pairs = bool(self._shown_counts())
        # With nothing selected every pair is removed, which a search would make it easy to overlook.
        is_clear_what_goes = bool(self.list.selectedItems()) or not self.search.text()
        self.import_button.setEnabled(is_idle)
        self.add_button.setEnabled(is_idle and self._own_direction is not None)
        self.export_button.setEnabled(is_idle and has_pairs)
        self.remove_button.setEnabled(is_idle and has_pairs and is_clear_what_goes)
        origin_count = self.origin.count() - 1  # the first entry is for all of them
        self.direction.setVisible(bool(self._directions))
        self.origin.setVisible(origin_count > 1)

    def _choose_and_import(self) -> None:
        kinds = file_filter(_("TMX, tables and subtitles"), ".tmx", *TABLE_SUFFIXES, *subtitle_suffixes())
        if paths := files_to_open(self, _("Import into the memory"), kinds):
            self.import_paths(paths)

    def _add_project(self) -> None:
        if self._document and self._own_direction:
            self._start(partial(_add_proofread_pairs, self._memory, self._document, self._own_direction))

    def _export(self) -> None:
        counts = self._shown_counts()
        source, target = _direction_of(counts[0])
        suggested = preferences.last_folder() / f"memory.{source}-{target}.tmx"
        if path := file_to_save(self, _("Export the memory"), suggested, "TMX (*.tmx)"):
            self._start(partial(export_memory, self._memory, path, counts), _("Exporting…"))

    def _remove(self) -> None:
        """Remove the selected pairs or, with none selected, all of the chosen direction and origin."""
        counts = self._shown_counts()
        selected = [self._listed_pairs[index.row()] for index in self.list.selectionModel().selectedRows()]
        total = len(selected) or sum(each.count for each in counts)
        question = ngettext(
            "Remove {count} pair from the memory?", "Remove {count} pairs from the memory?", total
        )
        answers = {True: _("Remove"), False: _("Remove and keep no copy")}
        keep_copy = ask_which(self, question.format(count=number(total)), answers)
        if keep_copy is not None:
            self._start(partial(remove_pairs, self._memory, counts, selected, keep_copy=keep_copy))


def _import(memory: TranslationMemory, paths: Sequence[Path], direction: _Direction | None) -> str:
    """Import the files, and return a report. `direction` is for those that do not name their languages."""
    source, target = direction or (None, None)
    tmx_files = [path for path in paths if path.suffix.lower() == ".tmx"]
    named_subtitles = [path for path in paths if has_subtitle_suffix(path) and languages.of_file(path.name)]
    paired_subtitles = named_subtitles if len(named_subtitles) > 1 else []
    others = [path for path in paths if path not in tmx_files and path not in paired_subtitles]
    lines = import_files(memory, tmx_files, None, None)
    if paired_subtitles:
        lines += import_files(memory, paired_subtitles, source, None)
    lines += import_files(memory, others, source, target)
    return "\n".join(lines[:_MOST_REPORT_LINES])


def _add_proofread_pairs(memory: TranslationMemory, document: Document, direction: _Direction) -> str:
    """Add the translations that a person has edited, checked or imported, and return a report."""
    pairs = list(dict.fromkeys(Pair(*texts) for texts in proofread_pairs(document, direction.target)))
    memory.add(direction.source, direction.target, pairs)
    message = ngettext(
        "Projects that use this memory will now reuse {count} pair from this one.",
        "Projects that use this memory will now reuse {count} pairs from this one.",
        len(pairs),
    )
    return message.format(count=len(pairs))


def _summary(shown: int, total: int) -> str:
    if not total:
        return _("Nothing yet. Sentences come here as you mark them checked, or from files that you import.")
    if shown < total:
        message = ngettext(
            "Showing {shown} of {count} pair, newest first.",
            "Showing {shown} of {count} pairs, newest first.",
            total,
        )
    else:
        message = ngettext("{count} pair, newest first.", "{count} pairs, newest first.", total)
    return message.format(shown=number(shown), count=number(total))


def _short_title(origin: str) -> str:
    """Name an origin with its folder last, where it does least harm to cut it short."""
    path = Path(origin)
    return f"{origin_title(path.name)} ({path.parent})" if path.is_absolute() else origin_title(origin)


def _direction_of(count: PairCount) -> _Direction:
    return _Direction(count.source_language, count.target_language)
