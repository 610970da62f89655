"""Finding the source's messages, and the text that should have been one."""

import messages
import pytest


@pytest.mark.slow
def test_the_source_uses_the_functions_rightly():
    assert [
        (p.name, *each) for p in messages.sources() for each in messages.misuses(p.read_text("utf-8"))
    ] == []


@pytest.mark.parametrize(
    ("code", "complaints"),
    [
        ("for _ in range(3): pass", 1),
        ("def f(*_): pass", 1),
        ("[_('Cue') for _, b in pairs]", 1),
        ("[b for _, b in pairs]", 0),
        ("_(f'Wrote {path}')", 1),
        ("_('Wrote {}')", 1),
        ("_('Wrote {count:,} cues')", 1),
        ("say(f'Wrote {path}')", 1),
        ("commands.add('cue.delete', 'Delete')", 1),
        ("parser.add_argument('--to', metavar='LANG', help='too')", 2),
        ("parser.add_argument('--port', metavar='N', help=_('the port'))", 0),
        ("raise ArgumentTypeError(f'{text} is not a number')", 1),
        ("say(f'Wrote {path}')  # untranslated", 0),
        ("say(_('Wrote {path}').format(path=path))", 0),
    ],
)
def test_misuse_and_unwrapped_text_are_found(code, complaints):
    source = f"from talkcue.i18n import _\n{code}\n"
    assert len([*messages.misuses(source), *messages.unwrapped(source)]) == complaints
