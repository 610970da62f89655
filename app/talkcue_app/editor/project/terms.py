"""Changes the glossary, the context files and the adaptation, from which a project knows the talk's terms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from talkcue.editing.settings import change_settings
from talkcue.glossary.reading import GLOSSARY_SUFFIXES
from talkcue.i18n import _
from talkcue.recognition.terms.context_files import DOCUMENT_SUFFIXES
from talkcue.translate.constraints.glossary_change import change_glossary
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.term_suggestions import TermSuggestions
from talkcue_app.fields.adaptation import AdaptationBox
from talkcue_app.fields.context import ContextDialog
from talkcue_app.fields.glossary_dialog import GlossaryDialog
from talkcue_app.ui.form import FormDialog

_TABLE_SUFFIXES = set(GLOSSARY_SUFFIXES) - {".txt"}  # plain text that is dropped is taken as context


def is_term_file(path: Path) -> bool:
    """Return whether the file's name is that of a glossary or of a document to take context from."""
    return path.suffix.lower() in {*_TABLE_SUFFIXES, *DOCUMENT_SUFFIXES}


def split_term_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Return the files that are glossaries, and the rest."""
    glossaries = [path for path in paths if path.suffix.lower() in _TABLE_SUFFIXES]
    return glossaries, [path for path in paths if path not in glossaries]


def edit_glossary(
    parent: QWidget, session: ProjectSession, selection: Selection, files: Sequence[Path] = ()
) -> None:
    """Show the glossary with the files' terms added, and make it the project's if the person confirms."""
    suggested_file = session.folder / (_("{name} glossary").format(name=session.name) + ".csv")
    dialog = GlossaryDialog(parent, session.document.settings, suggested_file)
    for path in files:
        dialog.add_file(path)
    if dialog.run():
        selection.edit(_("Change glossary"), lambda document: change_glossary(document, dialog.glossary()))


def edit_context(
    parent: QWidget,
    session: ProjectSession,
    selection: Selection,
    terms: TermSuggestions,
    files: Sequence[Path] = (),
) -> None:
    """Show the context files with these added. If the person confirms a new one, listen again."""
    settings = session.document.settings
    dialog = ContextDialog(parent, settings.context, settings.language, settings.media)
    known_texts = {each.text for each in dialog.context}
    dialog.add_files(files)
    if not dialog.run():
        return
    selection.edit(
        _("Change context"),
        lambda document: change_settings(document, replace(document.settings, context=dialog.context)),
    )
    has_new_text = any(each.text not in known_texts for each in dialog.context)
    if has_new_text and terms.can_reconsider:
        terms.reconsider()


def choose_adaptation(
    parent: QWidget, session: ProjectSession, selection: Selection, terms: TermSuggestions
) -> None:
    """Show the project's adaptation. If the person chooses another, listen again."""
    before = session.document.settings
    dialog, box = FormDialog(parent, _("Adaptation"), _("Use")), AdaptationBox()
    box.offer(before.client, before.adaptation)
    dialog.add(_("&Adaptation"), box)
    dialog.note(_("File > Learn from finished projects makes one. What it would change is only suggested."))
    dialog.commit = lambda: selection.edit(
        _("Change adaptation"), lambda document: change_settings(document, box.applied_to(document.settings))
    )
    if (
        dialog.run()
        and session.document.settings.adaptation not in (None, before.adaptation)
        and terms.can_reconsider
    ):
        terms.reconsider()
