"""The arguments of `talkcue doctor`."""

from argparse import ArgumentParser

from talkcue.i18n import _

SUMMARY = _("Report on this computer's devices, audio inputs and models, for example for a bug report.")


def add_arguments(parser: ArgumentParser) -> None:
    """Add nothing, since the command takes no arguments."""
