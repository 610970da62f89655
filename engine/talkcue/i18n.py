"""The language in which Talkcue speaks to people.

It is settled at the first message and lasts as long as the process, so module constants may be translated.
"""

import gettext
import math
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from talkcue.system.paths import config_dir
from talkcue_resources import resource_path

VARIABLE = "TALKCUE_LANGUAGE"
CATALOGUES = resource_path("locale")

_LEAST_PROBABILITY_SHOWN = 0.01
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def _(message: str) -> str:
    """Return the message in the person's language."""
    return _catalogue_of(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """Return the form of the message that suits `count` in the person's language."""
    return _catalogue_of(language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """Translate a short message that means different things in different contexts."""
    return _catalogue_of(language()).pgettext(context, message)


def capitalised(sentence: str) -> str:
    """Give a capital to a message that may start with a phrase such as "the speech model"."""
    return sentence[:1].upper() + sentence[1:]


def number(value: float, decimals: int = 0) -> str:
    """Write a number with the language's separators, as in 1,234.5."""
    separators = {",": pgettext("between thousands", ","), ".": pgettext("before decimals", ".")}
    return f"{value:,.{decimals}f}".translate(str.maketrans(separators))


def percent(fraction: float, *, rounds_down: bool = False) -> str:
    """Write a fraction as a whole percentage. With `rounds_down`, only the whole is 100%."""
    hundredths = math.floor(100 * fraction) if rounds_down else 100 * fraction
    return _("{number}%").format(number=number(hundredths))


def percent_chance(probability: float) -> str:
    """Write a probability as a percentage. A slight one is "<1%", since "0%" would call it impossible."""
    if probability < _LEAST_PROBABILITY_SHOWN:
        return "<" + percent(_LEAST_PROBABILITY_SHOWN)
    return percent(probability)


def available() -> list[str]:
    """Return the codes of the languages that Talkcue speaks."""
    return ["en", *sorted(path.stem for path in CATALOGUES.glob("*.mo"))]


def own_name(code: str) -> str:
    """Return what an available language calls itself."""
    return _catalogue_of(code).pgettext("the name of your language", "English")


@cache
def language() -> str:
    """Return the language in use: the variable's, the person's choice or the system's, in that order."""
    supported = available()
    for locale_name in (os.environ.get(VARIABLE) or chosen(), *_system_languages()):
        code = locale_name.replace("-", "_").replace(".", "_").partition("_")[0].lower()
        if code in supported:
            return code
    return "en"


def pass_on_to_children() -> None:
    """Have child processes speak this process's language, even if the person chooses another meanwhile."""
    os.environ[VARIABLE] = language()


def chosen() -> str:
    """Return the language that the person asked for, or an empty string if it follows the system."""
    try:
        return choice_file().read_text("ascii", errors="ignore").strip()
    except OSError:
        return ""


def choice_file() -> Path:
    return config_dir() / "language.txt"


def _system_languages() -> list[str]:
    """Return the names of the locales that the system prefers, such as "fr_CA.UTF-8", best first."""
    for variable in _LOCALE_VARIABLES:
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":  # a program started from the Finder has no LANG
        import plistlib

        with suppress(OSError, ValueError):
            preferences = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return list(plistlib.loads(preferences.read_bytes()).get("AppleLanguages", ()))
    return []


@cache
def _catalogue_of(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    with (CATALOGUES / f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
