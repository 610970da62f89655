import json
import shutil
from dataclasses import fields, replace
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from talkcue.document.burn_style import RANGES, BurnStyle
from talkcue.document.flags import Flag, FlagKind
from talkcue.document.markup import Attributes, Note, Style, checksum_of
from talkcue.document.model import (
    Alternative,
    AlternativeTranslation,
    Comment,
    Cue,
    Document,
    Gap,
    GapKind,
    Header,
    Item,
    Origin,
    Recognised,
    Settings,
    Translation,
    Word,
    as_stored,
)
from talkcue.document.shot_changes import ShotChanges
from talkcue.document.storage import VERSION, load, save, save_previous_cut
from talkcue.document.terms import ContextFile, Rendering, SoundsLike, TermNote
from talkcue.document.versions import Version, VersionCue
from talkcue.errors import TalkcueError
from talkcue.files.fingerprint import Fingerprint
from talkcue.frame_rate import COMMON_RATES
from talkcue.subtitles.export import render

VERSION_1 = Path(__file__).with_name("version-1.talkcue")


def any_of(kind, **chosen):
    """Every field is drawn, also those that the model gains later."""
    hints = get_type_hints(kind)
    return st.builds(kind, **{field.name: st.from_type(hints[field.name]) for field in fields(kind)} | chosen)


for struct in (Style, Attributes, Note):
    st.register_type_strategy(
        struct, st.builds(struct, *(st.from_type(field.type) for field in msgspec.structs.fields(struct)))
    )


def few(values):
    return st.lists(values, max_size=3).map(tuple)


codes = st.sampled_from(["en", "fr", "pt-BR"])
times = st.integers(0, 10**8)
chances = st.floats(0, 1)
words = any_of(
    Word,
    start_ms=st.none() | times,
    end_ms=st.none() | times,
    confidence=st.none() | chances,
    speaker_confidence=st.none() | chances,
    alternatives=few(any_of(Alternative, probability=chances, span=st.integers(1, 9))),
)
showing = {"start_ms": st.integers(0, 99), "end_ms": st.integers(99, 10**8), "place": st.integers(1, 9)}
cues = any_of(Cue, words=few(words), **showing)
burn_styles = any_of(
    BurnStyle, colour=st.just("#ffff00"), **{name: st.floats(*limits) for name, limits in RANGES.items()}
)


def with_checksum(cue):
    return replace(cue, attributes=cue.attributes.changed(checksum=checksum_of(cue.text)))


fields_in_range = {
    Translation: {"rivals": few(any_of(AlternativeTranslation, probability=chances))},
    Gap: {"start_ms": times, "end_ms": times},
    Comment: {"at_ms": times, "into_sentence_ms": times},
    Version: {"cues": few(any_of(VersionCue, **showing))},
    ShotChanges: {"detected_ms": few(times), "added_ms": few(times), "removed_ms": few(times)},
}
others = [
    any_of(kind, **fields_in_range.get(kind, {}))
    for kind in get_args(Item)
    if kind not in (Cue, Settings, Recognised)
]


@pytest.mark.slow
@settings(max_examples=60, phases=[Phase.generate])  # shrinking a failure would take minutes
@given(
    any_of(
        Settings,
        id=st.just(0),
        media=st.none(),
        language=codes | st.just(""),
        targets=few(codes),
        frame_rate=st.sampled_from([None, *COMMON_RATES]),
        burn_style=burn_styles,
    ),
    any_of(Recognised, id=st.just(1), until_ms=times),
    st.lists(st.one_of(cues.map(with_checksum), *others), max_size=6),
)
def test_every_field_survives(tmp_path_factory, project_settings, recognised, items):
    items = [replace(item, id=2 + number) for number, item in enumerate(items)]
    document = Document.of(project_settings, [recognised, *items])
    path = tmp_path_factory.getbasetemp() / "any.talkcue"
    save(document, path)
    assert load(path) == document.updated({0: as_stored(project_settings)})


def test_version_1_opens_for_ever():
    alternatives = (Alternative("Allot.", 0.25, span=2),)
    marks = {"style": Style(italic=True, bold=True, underline=True), "hidden": True, "edited": True}
    first = Word("A", 10, " ", 400, 500, 0.5, alternatives, Origin.RECOGNISED, reviewed=True, id=11)
    second = Word("lot.", 10, "\n", 500, 900, origin=Origin.TYPED, id=12, **marks)
    french = Word("Beaucoup, à cœur.", 10, "", origin=Origin.TRANSLATED, id=14)
    assert load(VERSION_1) == Document.of(
        Settings("en", ("fr",), "/talks/media/talk.mp4", 2, 1, ("tardigrade",), "ted", template=True),
        [
            Recognised(9000, True, "nvidia/parakeet-tdt-0.6b-v3"),
            Cue("en", 400, 2000, (first, second), id=13, accepted=("balance",), place=8),
            Cue("fr", 400, 2000, (french,), id=15),
            Translation(
                "fr",
                10,
                "A lot.",
                "google-t5/t5-small",
                (Flag.of(FlagKind.NOTE, text="A number changed."),),
                edited=True,
                proofread=True,
                id=16,
            ),
            Gap(3000, 4000, GapKind.RECUT, reviewed=True, id=17),
        ],
    )


def test_version_2_opens_for_ever():
    terms = {
        "renderings": (Rendering("tun", "tonnelet", "fr"),),
        "sounds": (SoundsLike("Goeze", "gurtser"),),
        "context": (ContextFile("slides.pdf", "Water bears."),),
    }
    assert load(VERSION_1.with_name("version-2.talkcue")) == Document.of(
        Settings("en", ("fr",), glossary=("tun", "Goeze"), quality="best", address="formal", **terms),
        [
            Translation(
                "fr", 10, "A tun.", rivals=(AlternativeTranslation("A ton.", "Une tonne.", 0.25),), id=16
            ),
            Gap(3000, 4000, GapKind.FOREIGN, "de", id=17),
        ],
    )


def test_version_3_opens_for_ever():
    style = Style(italic=True, strike=True, colour="#ffff00", voice="Guide", tags=("<c.loud>",))
    attributes = Attributes("vtt", 1, "intro", "align:end", "Top", 2, "Guide", (1, 2, 3), "Fade", r"{\an8}")
    context = ContextFile("slides.pdf", "", embedded=False, path="/talks/slides.pdf", digest="9f2c")
    flag = Flag.of(FlagKind.NUMBER_MISSING, numbers="26")
    word = Word("26th", 10, style=style, id=11, spoken="twenty sixth")
    assert load(VERSION_1.with_name("version-3.talkcue")) == Document.of(
        Settings("en", ("fr",), glossary=("tun",), context=(context,), term_notes=(TermNote("tun", "Dry."),)),
        [
            Recognised(9000, True, recording=Fingerprint(938408, "77ab")),
            Header("en", "vtt", "talk.en.vtt", "c0de", "WEBVTT", (Note("NOTE Check this.", 1),), id=12),
            Cue("en", 400, 2000, (word,), id=13, attributes=attributes, sign=True),
            Translation("fr", 10, "26th", flags=(flag,), id=16, proofread=True, outdated=True, revision=18),
            Gap(3000, 4000, GapKind.DAMAGED, id=17),
        ],
    )


def test_a_text_editors_mark_and_line_ends_change_nothing(tmp_path):
    path = tmp_path / "edited.talkcue"
    path.write_text(json.dumps(json.loads(VERSION_1.read_bytes()), indent=2), "utf-8-sig", newline="\r\n")
    assert load(path) == load(VERSION_1)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"1\n00:00:01,000 --> 00:00:02,000\nHello\n", "not a Talkcue project"),
        (lambda data: b'{"language": "en"}', "not a Talkcue project"),
        (lambda data: data[:700], "damaged: input data was truncated"),
        (lambda data: data.replace(b'"version":1', b'"version":%d' % (VERSION + 1)), "newer version"),
        (lambda data: data.replace(b'"end_ms":2000', b'"end_ms":2', 1), "in item 3, invalid span"),
        (lambda data: data.replace(b'"text":"A"', b'"text":[]'), "in item 3, expected `str`"),
        (lambda data: data.replace(b'"typed"', b'"guessed"'), "in item 3, invalid enum value"),
        (lambda data: data.replace(b'["gap"', b'["note"'), "item 6 is of the unknown kind"),
        (lambda data: data.replace(b'["fr"]', b'["fr/ca"]'), "not a language code"),
        (lambda data: data.replace(b'"id":17', b'"id":16'), "same id"),
        (lambda data: data.replace(b'"id":0', b'"id":99'), "settings are missing"),
        (lambda data: data.replace("œ".encode(), b"\x9c"), "damaged"),
    ],
)
def test_a_bad_file_gets_one_sentence(tmp_path, spoil, words):
    path = tmp_path / "bad.talkcue"
    path.write_bytes(spoil(VERSION_1.read_bytes()))
    with pytest.raises(TalkcueError, match=words) as caught:
        load(path)
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)


def test_a_document_that_would_not_open_again_does_not_replace_one_that_does(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path))
    with pytest.raises(TalkcueError, match="would not open again"):
        save(Document.of(Settings(), [Gap(0.5, 2)]), path)
    assert path.read_bytes() == VERSION_1.read_bytes() and len(list(tmp_path.iterdir())) == 1


def test_numpy_numbers_and_half_characters_do_not_stop_a_save(tmp_path):
    word = Word("a\ud83d", start_ms=np.int64(5), confidence=np.float32(0.5))
    save(Document.of(Settings(), [Cue("en", 0, 9, (word,))]), tmp_path / "a.talkcue")
    assert load(tmp_path / "a.talkcue").cues("en")[0].words == (replace(word, text="a?"),)


def test_previous_cuts_never_replace_each_other(tmp_path):
    documents = [Document.of(Settings(language)) for language in ("en", "de")]
    paths = [save_previous_cut(document, tmp_path / "talk.talkcue") for document in documents]
    assert [path.name for path in paths] == ["talk (cut 1).talkcue", "talk (cut 2).talkcue"]
    assert [load(path) for path in paths] == documents


ODD_VALUES = [
    None,
    -1,
    0,
    99,
    10**12,
    10**30,
    1e308,
    "nan",
    "",
    "\0",
    "../x",
    "en",
    [],
    ["fr", "fr"],
    {},
    True,
]


@pytest.mark.slow
@settings(max_examples=200)
@given(st.randoms(use_true_random=False), st.sampled_from(ODD_VALUES))
def test_a_project_with_any_value_changed_is_refused_or_can_be_used(tmp_path_factory, chance, value):
    data = json.loads(VERSION_1.read_bytes())
    holder = chance.choice(data["items"])[1]
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.9):
            break
        holder = holder[key]
    holder[key] = value
    path = tmp_path_factory.getbasetemp() / "odd.talkcue"
    path.write_text(json.dumps(data))
    try:
        document = load(path)
    except TalkcueError as error:
        assert str(path) in str(error) and "\n" not in str(error)
        return
    assert all(isinstance(render(document, "en", format), str) for format in ("srt", "vtt", "txt", "json"))
