"""The keys on a Mac. Qt's names for them are the same everywhere, so they can be checked on any system."""

import re

import pytest
from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeySequence

from editor_talk import talk
from talkcue.errors import TalkcueError
from talkcue_app.live.window import _commands as live_commands
from talkcue_app.ui import keys
from talkcue_app.ui.manual import page_as_html
from talkcue_resources import manual_folder

MAC_PAGE = manual_folder() / "translators" / "mac-keys.md"
SYMBOLS = {"⌃": "Meta+", "⌥": "Alt+", "⇧": "Shift+", "⌘": "Ctrl+", "⌫": "Backspace"}
SYMBOLS |= {"←": "Left", "→": "Right", "↑": "Up", "↓": "Down"}


@pytest.fixture(autouse=True)
def _on_a_mac(monkeypatch, qapp):
    monkeypatch.setattr(keys, "IS_MAC", True)


def test_no_default_is_reserved_missing_or_doubled(person):
    registry = person.window.registry
    in_editor = [each.toString() for command in registry for each in registry[command].shortcuts()]
    in_live = [keys.on_this_system(command.keys) for command in live_commands().all if command.keys]
    for defaults in (in_editor, in_live):
        assert len(set(defaults)) == len(defaults)
        assert [each for each in defaults if re.search(r"\b(Ins|Del|Home|End|F11|Print|Pause)$", each)] == []
        for each in defaults:
            keys.check_keys(each)
    elsewhere = {command: registry._commands[command].keys for command in registry}
    assert [command for command in registry if elsewhere[command] and not registry.keys(command)] == []
    assert set(keys.MAC_KEYS) <= set(elsewhere.values())


def test_the_macs_keys_work_in_the_text_and_option_is_left_to_it(person):
    person.open(talk())
    registry, cues = person.window.registry, person.document.cues("en")
    person.press("Ctrl+Down")
    assert person.selection.cue == cues[-1]
    person.press("Ctrl+Alt+Up", "Alt+Up")
    assert person.selection.cue == cues[-2]
    assert registry["play.toggle"].toolTip().endswith(f"({keys.as_shown('Ctrl+P')})")
    as_a_mac_reports_it = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.KeypadModifier
    assert registry.has_keys(QKeySequence(QKeyCombination(as_a_mac_reports_it, Qt.Key.Key_Up)))


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [("Ctrl+Space", "macOS"), ("Ctrl+H", "macOS"), ("Alt+3", "⌘"), ("Alt+Shift+Left", "⌘"), ("A", "⌘")],
)
def test_keys_that_could_not_work_are_refused(chosen, cause):
    with pytest.raises(TalkcueError, match=cause):
        keys.check_keys(chosen)


def test_the_reserved_keys_are_written_as_qt_saves_them():
    assert [QKeySequence(each).toString() for each in keys._MAC_RESERVED] == list(keys._MAC_RESERVED)


def test_the_manual_shows_the_macs_keys(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("**Ctrl+Space**, Alt+full stop, F11 and Alt+Insert; not `Ctrl+H`, Ctrl+C or Alt+G.")
    play, frame, start, insert = map(keys.as_shown, ("Ctrl+P", "Ctrl+Alt+.", "Ctrl+Alt+I", "Ctrl+N"))
    assert page_as_html(page).strip() == (
        f"<p><strong>{play}</strong>, {frame}, {start} and {insert}; "
        "not <code>Ctrl+H</code>, Ctrl+C or Alt+G.</p>"
    )


def test_every_key_that_the_manual_names_is_understood():
    pages = (page.read_text("utf-8") for page in manual_folder().rglob("*.md") if page != MAC_PAGE)
    named = {found[0] for text in pages for found in keys._NAMED_KEYS.finditer(text)}
    assert len(named) > 50 and [each for each in named if not keys.with_own_keys(each)] == []


def test_the_manuals_table_has_every_key_that_differs():
    listed = {}
    for elsewhere, on_mac in re.findall(r"\| (`.*`) \| (.*) \|", MAC_PAGE.read_text("utf-8")):
        spelt = (each.translate(str.maketrans(SYMBOLS)) for each in re.findall(r"[⌃⌥⇧⌘]+.", on_mac))
        listed.update(zip(re.findall("`(.+?)`", elsewhere), map(QKeySequence, spelt), strict=True))
    between = {f"Alt+{digit}" for digit in range(2, 9)}
    assert listed == {
        usual: QKeySequence(own) for usual, own in keys.MAC_KEYS.items() if usual not in between
    }
