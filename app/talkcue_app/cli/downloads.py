"""What commands say of their models, before a download and after it."""

from argparse import Namespace
from collections.abc import Iterable

from talkcue.i18n import _
from talkcue.models.plan import DownloadPlan, freeing_offer, plan_to_translate, worth_freeing
from talkcue_app.cli.console import say
from talkcue_app.cli.translation_options import server_of


def translation_plan(args: Namespace, language: str, targets: Iterable[str]) -> DownloadPlan:
    """Return what translating needs from the catalogue: nothing if a server or another model is named."""
    return DownloadPlan() if args.translator or server_of(args) else plan_to_translate(language, targets)


def offer_to_free() -> None:
    """Say how to free the speech models' originals, if any can be."""
    if models := worth_freeing():
        names = " ".join(entry.short_name for entry in models)
        say(
            f"{freeing_offer(models)} "
            + _("To do so, run `talkcue models free {names}`.").format(names=names)
        )
