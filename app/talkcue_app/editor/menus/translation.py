"""The Translation menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talkcue.editing import columns
from talkcue.errors import TalkcueError
from talkcue.languages import name
from talkcue.translate.catalogue import targets_from
from talkcue_app.editor.dialogs.form import FormDialog
from talkcue_app.editor.dialogs.new_project import offer_targets
from talkcue_app.registry import Commands
from talkcue_app.widgets import choice

if TYPE_CHECKING:
    from talkcue_app.editor.workbench import Workbench

commands: Commands[Workbench] = Commands("Tra&nslation")


def _has_translation(bench: Workbench) -> bool:
    return bench.table.target is not None


@commands.add("translation.add", "Add a language…", "Ctrl+Shift+L", icon="language")
def _add(bench: Workbench) -> None:
    language = choice("Language", ())
    offer_targets(language, bench.document.settings.language, bench.document.languages)
    dialog = FormDialog(bench, "Add a language", "Add")
    dialog.add("Translate &into", language)
    if dialog.run():
        bench.edit("Add a language", lambda d: columns.add_language(d, language.currentData()))
        bench.table.show_translation(language.currentData())


@commands.add("translation.next", "Show the next language", "Ctrl+L", enabled=_has_translation)
def _next(bench: Workbench) -> None:
    targets = bench.document.settings.targets
    bench.table.show_translation(targets[(targets.index(bench.table.target or "") + 1) % len(targets)])


@commands.add("translation.remove", "Remove the language shown", enabled=_has_translation)
def _remove(bench: Workbench) -> None:
    language = bench.table.target or ""
    bench.edit("Remove a language", lambda d: columns.remove_language(d, language))
    bench.told.emit(f"Removed {name(language)}. Undo brings it back.")


@commands.add(
    "translation.again",
    "Translate this sentence again",
    "Ctrl+T",
    enabled=_has_translation,
    starts_group=True,
)
def _again(bench: Workbench) -> None:
    language = bench.table.target or ""
    if language not in targets_from(bench.document.settings.language):
        raise TalkcueError(f"There is no translation model for {name(language)}.")
    bench.background.translate_again(language, sorted({word.sentence for word in bench.cue().words}))
