"""Turns `--spelling`, `--numbers` and `--percent` into a house style."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from talkcue.document.house_style import HouseStyle


def house_style_of(args: Namespace, usual: HouseStyle) -> HouseStyle:
    """Return the usual style, which may be a client's, with what the options say."""
    chosen = {field.name: getattr(args, field.name) for field in fields(HouseStyle)}
    named: dict[str, Any] = {
        name: "" if value == "either" else value for name, value in chosen.items() if value
    }
    return replace(usual, **named)
