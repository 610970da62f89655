"""What keys are on this system, and which of them a command may have.

Commands, messages and the manual name the keys of Windows and Linux. On a Mac, Qt's Ctrl is the Command key,
its Alt is Option and its Meta is Control, and `MAC_KEYS` replaces the keys that would not work there.
"""

import re
import sys

from PySide6.QtGui import QKeySequence

from talkcue.errors import TalkcueError
from talkcue.i18n import _

IS_MAC = sys.platform == "darwin"

MAC_KEYS = {
    # The system takes these, or one of a pair.
    "Ctrl+Space": "Ctrl+P",
    "Ctrl+H": "Ctrl+Alt+F",
    "Ctrl+M": "Ctrl+Alt+A",
    "Ctrl+Shift+A": "Ctrl+Alt+S",
    "Ctrl+Shift+L": "Ctrl+Alt+L",
    "Ctrl+Shift+M": "Ctrl+Alt+J",
    "F11": "Ctrl+Alt+I",
    "F12": "Ctrl+Alt+O",
    "Shift+F11": "Meta+Ctrl+Left",
    "Ctrl+F11": "Meta+Ctrl+Right",
    "Shift+F12": "Meta+Ctrl+Shift+Left",
    "Ctrl+F12": "Meta+Ctrl+Shift+Right",
    "Ctrl+Shift+F11": "Ctrl+Alt+Shift+I",
    "Ctrl+Shift+F12": "Ctrl+Alt+Shift+O",
    # Option types characters, and moves or deletes by words.
    **{f"Alt+{digit}": f"Ctrl+{digit}" for digit in range(10)},
    **{f"Alt+{key}": f"Ctrl+Alt+{key}" for key in (",", ".", "Left", "Right", "Up", "Down")},
    **{f"Alt+Shift+{key}": f"Ctrl+Alt+Shift+{key}" for key in ("Left", "Right", "Up", "Down")},
    "Alt+M": "Meta+Ctrl+M",
    "Alt+Shift+M": "Meta+Ctrl+Shift+M",
    # Most Macs have no such keys.
    "Alt+Ins": "Ctrl+N",
    "Alt+Del": "Ctrl+Alt+Backspace",
    "Alt+Shift+Del": "Meta+Ctrl+Backspace",
    "Ctrl+Shift+Del": "Ctrl+Shift+Backspace",
    "Ctrl+Home": "Ctrl+Up",
    "Ctrl+End": "Ctrl+Down",
    # These make room for those above, or follow the custom there.
    "Ctrl+Up": "Meta+Ctrl+Up",
    "Ctrl+Down": "Meta+Ctrl+Down",
    "Ctrl+8": "Meta+Ctrl+T",
    "Ctrl+Y": "Ctrl+Shift+Z",
}

# What macOS, its standard menus and its services answer to, as it is installed.
_MAC_RESERVED = (
    *("Ctrl+Space", "Ctrl+Alt+Space", "Meta+Space", "Meta+Alt+Space", "Meta+Ctrl+Space"),
    *("Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Alt+M", "Ctrl+Alt+D", "Ctrl+Alt+Esc", "Ctrl+Alt+8"),
    *("Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+`", "Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5"),
    *("Ctrl+Shift+Q", "Meta+Ctrl+Q", "Meta+Ctrl+F", "Meta+Ctrl+D", "F11", "Shift+F11", "Ctrl+F5"),
    *("Ctrl+Shift+A", "Ctrl+Shift+L", "Ctrl+Shift+M", "Ctrl+Shift+Y"),
    *("Meta+Left", "Meta+Right", "Meta+Up", "Meta+Down", *(f"Meta+F{number}" for number in range(1, 9))),
)
_MAC_TYPING = re.compile(r"Alt\+(Shift\+)?(.|Space|Left|Right|Backspace|Del)")  # untranslated
_ALT_GR_LETTER = re.compile(r"Ctrl\+Alt\+(Shift\+)?[^\W\d]")
_TYPING_KEYS = ("Space", "Return", "Enter", "Backspace", "Del")

# As the manual writes them. Ctrl+C is left alone, since it is the same in every terminal.
_NAMED_KEYS = re.compile(
    r"\b(?!Ctrl\+C\b)(?P<held>(?:(?:Ctrl|Alt|Shift)\+)*)"
    r"(?P<key>F\d\d?|(?<=\+)(?:Page Up|Page Down|full stop|comma|[A-Z0-9]\w*))\b"
)
_QT_NAMES = {
    **{"Enter": "Return", "Insert": "Ins", "Delete": "Del", "Page Up": "PgUp", "Page Down": "PgDown"},
    **{"comma": ",", "full stop": "."},
}  # untranslated


def on_this_system(keys: str) -> str:
    """Return the keys that stand for these default ones here, in the form in which Qt saves them."""
    return QKeySequence(MAC_KEYS.get(keys, keys) if IS_MAC else keys).toString()


def as_shown(keys: str) -> str:
    """Write keys as the system does, in the interface's language: "Ctrl+Maj+S" or "⇧⌘S"."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def with_own_keys(text: str) -> str:
    """Return a passage of the manual with the keys that it names as they are on this system."""

    def own(named: re.Match[str]) -> str:
        keys = on_this_system(named["held"] + _QT_NAMES.get(named["key"], named["key"]))
        is_mnemonic = _MAC_TYPING.fullmatch(keys)  # for which a Mac has nothing
        return named[0] if is_mnemonic else as_shown(keys)

    return _NAMED_KEYS.sub(own, text) if IS_MAC else text


def check_keys(keys: str) -> None:
    """Raise TalkcueError if people need these keys for typing, or the system takes them."""
    key = keys.removeprefix("Shift+")
    if IS_MAC and keys in _MAC_RESERVED:
        problem = _("macOS keeps {keys} for itself, so it cannot run a command.")
    elif IS_MAC and (len(key) == 1 or key in _TYPING_KEYS or _MAC_TYPING.fullmatch(keys)):
        problem = _("{keys} is needed for typing: add ⌘.")
    elif not IS_MAC and _ALT_GR_LETTER.fullmatch(keys):
        problem = _("{keys} types a letter on many keyboards, so it cannot run a command.")
    elif len(key) == 1 or key in _TYPING_KEYS:
        problem = _("{keys} is needed for typing: add Ctrl or Alt.")
    else:
        return
    raise TalkcueError(problem.format(keys=as_shown(keys)))
