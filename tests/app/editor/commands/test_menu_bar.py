"""All the commands together."""

import random

import pytest

from editor_talk import talk
from talkcue.editing.settings import add_language


def test_default_keys_are_subtitle_edits_and_none_is_shared(person):
    person.open(talk("lo", gap=True))
    registry = person.window.registry
    keys = {registry.default_keys(command): command for command in registry if registry.default_keys(command)}
    assert len(keys) == sum(bool(registry.default_keys(command)) for command in registry)
    assert not [each for each in keys if "Ctrl+Alt" in each]
    expected = ["play.toggle", "play.cue", "timing.start", "timing.end", "cue.previous", "cue.next"]
    assert [keys[each] for each in ("Ctrl+Space", "F5", "F11", "F12", "Alt+Up", "Alt+Down")] == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_keys_raise_nothing_and_undo_to_the_start(person, seed):
    person.open(talk("lo", gap=True))
    registry, chance = person.window.registry, random.Random(seed)
    person.selection.edit("Add", lambda document: add_language(document, "yi"))
    start, steps = person.document, len(person.session.history.done)
    quiet = [c for c in registry if "…" not in registry.title(c) and not c.startswith(("file", "edit.spell"))]
    keys = [registry.default_keys(c) for c in quiet if registry.default_keys(c) not in ("", "Ctrl+Z")]
    keys += ["Tab", "Return", "Backspace", "Delete", "Up", "Down", "Home", "Ctrl+A", "Escape", "F8"] * 3
    for _ in range(200):
        if chance.random() < 0.3:
            person.type(chance.choice(["a", " ", ". B", "1", "2", "שלום"]))
        elif chance.random() < 0.05 and len(person.session.history.done) > steps:
            person.press("Ctrl+Z")
        else:
            person.press(chance.choice(keys))
        cue = person.selection.cue
        assert person.editor.text.split() == (cue.text.split() if cue else [])
    person.session.commit_typing()
    person.press("Escape")  # the full-screen preview takes no edits
    person.press(*["Ctrl+Z"] * (len(person.session.history.done) - steps))
    assert person.document == start


def test_any_command_commits_the_pending_typing_first(person):
    person.open(talk("lo"))
    person.type(" Hi.")
    assert person.session.is_typing
    person.press("Ctrl+=")
    assert not person.session.is_typing and len(person.session.history.done) == 1
