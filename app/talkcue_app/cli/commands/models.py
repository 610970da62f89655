"""Runs `talkcue models`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.languages import LanguagePair
from talkcue.models import manage, needs, transfer
from talkcue.models.catalogue import CatalogueEntry, translators_for
from talkcue.models.fallback import how_to_get, in_order_of_use
from talkcue.models.language_models import offer_for
from talkcue.models.status import (
    HEADINGS,
    InstallStatus,
    disk_summary,
    find_model,
    freeable_bytes,
    listed_statuses,
    status_of,
)
from talkcue_app.cli.console import console_job, say
from talkcue_app.cli.downloads import offer_to_free


def run(args: Namespace) -> int:
    actions = {
        "list": _list,
        "download": _download,
        "verify": _verify,
        "free": _free,
        "remove": _remove,
        "export": _export,
        "import": _import,
    }
    if args.all and (args.action != "list" or args.names or _describes_work(args)):
        raise TalkcueError(_("--all lists every model, so it goes with no other action, model or option."))
    return actions[args.action](args)


def _describes_work(args: Namespace) -> bool:
    return bool(args.language or args.to or args.quality)


def _table(statuses: Sequence[InstallStatus]) -> str:
    """Lay the models out in columns, with the purpose last because it is the longest."""
    rows = [HEADINGS, *(status.cells for status in statuses)]
    rows = [(*row[1:], row[0]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _rankings(args: Namespace) -> list[tuple[CatalogueEntry, ...]]:
    """Return each model that the arguments ask for, followed by those that may take its place."""
    entries = [find_model(name) for name in args.names]
    if _describes_work(args):
        entries += needs.needed_to_recognise(languages.parse(args.language or "en"), args.quality or "fast")
    rankings = [(entry,) for entry in entries] + [translators_for(*pair) for pair in _pairs(args)]
    return list(dict.fromkeys(rankings))


def _pairs(args: Namespace) -> list[LanguagePair]:
    return needs.pairs_to_translate(languages.parse(args.language or "en"), map(languages.parse, args.to))


def _chosen(args: Namespace) -> list[CatalogueEntry]:
    """Return the models that the arguments name, or that the work which they describe would use."""
    return list(dict.fromkeys(in_order_of_use(ranking)[0] for ranking in _rankings(args)))


def _list(args: Namespace) -> int:
    everything = listed_statuses()
    usual = [status for status in everything if args.all or status.is_here or _is_always_listed(status.entry)]
    chosen = _chosen(args)
    listed = [status_of(entry) for entry in chosen] or usual
    print(_table(listed))
    _name_better([status.entry for status in listed if status.is_here], args)
    for offer in dict.fromkeys(filter(None, (offer_for(*pair) for pair in _pairs(args)))):
        say(offer)
    say(disk_summary(everything))
    if not (args.all or chosen):
        say(_("--to LANG shows what a translation needs, and --all shows every translator."))
    return 0


def _is_always_listed(entry: CatalogueEntry) -> bool:
    return entry.is_language_model or not entry.is_translator


def _download(args: Namespace) -> int:
    chosen = _chosen(args)
    if not chosen:
        raise TalkcueError(_("Name a model, or a job such as --language en --to fr."))
    say(_table([status_of(entry) for entry in chosen]))
    job = console_job()
    installed: list[CatalogueEntry] = []
    for ranking in _rankings(args):
        if in_order_of_use(ranking)[0] not in installed:
            is_named = ranking[0] in map(find_model, args.names)
            installed.append(manage.install_best(ranking, job, restores_original=is_named))
            say(_("{model} is ready.").format(model=installed[-1].id))
    _name_better(installed, args)
    offer_to_free()
    return 0


def _name_better(entries: Sequence[CatalogueEntry], args: Namespace) -> None:
    """Say how to get the translators in whose place any of these is used."""
    for better in needs.better_translators(entries, _pairs(args)):
        weaker = _("A weaker model is used in place of {model}.").format(model=better.id)
        say(f"{weaker} {how_to_get(better)}")


def _verify(args: Namespace) -> int:
    entries = _chosen(args) or [status.entry for status in listed_statuses() if status.is_here]
    if not entries:
        say(_("No model has been downloaded yet."))
    job = console_job()
    exit_status = 0
    for entry in entries:
        is_intact, verdict = manage.verify(entry, job)
        say(verdict)
        if not is_intact:
            exit_status = 1
    return exit_status


def _free(args: Namespace) -> int:
    if _describes_work(args):
        raise TalkcueError(_("Name each model to free, or none to free them all."))
    entries = _chosen(args) or [status.entry for status in listed_statuses() if freeable_bytes(status.entry)]
    if not entries:
        say(_("There is nothing to free: no prepared model has an original that Talkcue downloaded."))
    for entry in entries:
        say(manage.free_original(entry, console_job()))
    return 0


def _remove(args: Namespace) -> int:
    if not args.names or _describes_work(args):
        raise TalkcueError(_("Name each model to remove."))
    for entry in _chosen(args):
        say(manage.remove(entry, console_job()))
    return 0


def _export(args: Namespace) -> int:
    if not args.names:
        raise _folder_needed(args)
    folder = Path(args.names.pop(0))  # the other names are models
    entries = _chosen(args) or _exportable()
    if not entries:
        raise TalkcueError(_("No model has been downloaded yet."))
    say(transfer.export_models(entries, folder, console_job()))
    return 0


def _exportable() -> list[CatalogueEntry]:
    """Return the whole downloads, and name the freed models, which the other computer would lack."""
    statuses = listed_statuses()
    if freed := " ".join(status.entry.short_name for status in statuses if status.is_freed):
        message = _("Freed models are left out. To export them, first run `talkcue models download {names}`.")
        say(message.format(names=freed))
    return [status.entry for status in statuses if status.whole_download]


def _import(args: Namespace) -> int:
    if len(args.names) != 1:
        raise _folder_needed(args)
    if _describes_work(args):
        raise TalkcueError(_("Import takes every model in the folder, so choose them when you export."))
    transfer.import_models(Path(args.names[0]), console_job())
    return 0


def _folder_needed(args: Namespace) -> TalkcueError:
    return TalkcueError(_("Name one folder: talkcue models {action} FOLDER.").format(action=args.action))
