"""ttconv reads what we write, and checks it against IMSC's rules. pycaption is a second reader."""

import logging
from xml.etree import ElementTree

import pycaption
import pytest
from ttconv.filters.doc.imsc11text import IMSC11TextFilter, IMSC11TextFilterConfig

from other_readers import (
    STYLED,
    STYLED_AS_SHOWN,
    edges_of,
    entry,
    read_with_ttconv,
    subtitles_of,
    ttconv_document,
)
from talkcue.document.markup import Style
from talkcue.frame_rate import parse_frame_rate
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.definition import Loss
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.formats.model import TOP
from talkcue.subtitles.losses import find_losses

PARAMETER = "{http://www.w3.org/ns/ttml#parameter}"


@pytest.mark.parametrize("format", ["ttml", "netflix"])
def test_ttconv_finds_valid_imsc_with_the_same_cues(format, caplog):
    content = render_subtitle_file(subtitles_of(*STYLED, language="fr"), format)
    shown = read_with_ttconv(content)
    assert [cue[2:] for cue in shown] == STYLED_AS_SHOWN
    assert edges_of(shown) == edges_of(STYLED)
    document = ttconv_document(content)
    IMSC11TextFilter(IMSC11TextFilterConfig()).process(document)
    assert document.get_lang() == "fr"
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.filterwarnings("ignore")  # of how pycaption uses its XML parser
@pytest.mark.parametrize(
    "text", ["東京へ行きます", "Привет, мир", "\u202bمرحبا.\u202c", "नमस्ते 😀", "]]> &amp;"]
)
def test_any_script_reaches_pycaption(text):
    content = render_subtitle_file(subtitles_of(entry(1000, 2500, text), language="en"), "ttml")
    assert read_with_ttconv(content)[0].text == text
    if "&" not in text:  # pycaption resolves references twice
        [caption] = pycaption.DFXPReader().read(content).get_captions("en")
        assert (caption.start, caption.end, caption.get_text()) == (1_000_000, 2_500_000, text)


@pytest.mark.parametrize("text", ["مرحبا!", "\u202bمرحبا!\u202c"])
def test_right_to_left_text_is_marked_once(text):
    content = render_subtitle_file(subtitles_of(entry(1000, 2500, text), language="ar"), "ttml")
    assert read_with_ttconv(content)[0].text == "\u202bمرحبا!\u202c"


@pytest.mark.parametrize("rate", ["23.976", "24", "25", "29.97", "29.97df", "30"])
def test_itunes_time_codes_give_the_same_times_back(read, rate):
    rate = parse_frame_rate(rate)
    content = render_subtitle_file(subtitles_of(*STYLED, frame_rate=rate), "itt")
    assert [cue[2:] for cue in read_with_ttconv(content)] == STYLED_AS_SHOWN
    again = read(content, "a.itt")
    assert edges_of(again.entries) == pytest.approx([rate.snap(ms) for ms in edges_of(STYLED)], abs=1)
    assert again.frame_rate == rate


def test_an_hour_of_itunes_drop_frame_is_an_hour():
    subtitles = subtitles_of(STYLED[-1], frame_rate=parse_frame_rate("29.97df"))
    content = render_subtitle_file(subtitles, "itt")
    assert 'begin="01:00:00:00"' in content
    assert ElementTree.fromstring(content).get(PARAMETER + "dropMode") == "dropNTSC"


def test_itunes_cues_overlap_only_in_different_regions():
    entries = entry(0, 4000, "One"), entry(2000, 4000, "Two"), entry(1000, 3000, "Sign", place=TOP)
    shown = read_with_ttconv(render_subtitle_file(subtitles_of(*entries), "itt"))
    assert [cue[:3] for cue in shown] == [(0, 2000, "One"), (1000, 3000, "Sign"), (2000, 4000, "One\nTwo")]


def test_netflix_gets_its_own_profile_only_for_japanese():
    def profiles(language):
        content = render_subtitle_file(subtitles_of(*STYLED, language=language), "netflix")
        return ElementTree.fromstring(content).get(PARAMETER + "contentProfiles", "")

    assert profiles("fr") == ""
    assert "https://www.netflix.com/ns/imsc1.1/text/1" in profiles("ja").split()


def test_speakers_come_back(read):
    ann, bob = Style(voice="Ann <A&B>"), Style(voice="Bob")
    entries = entry(0, 1000, ("Hi.", ann), "\n", ("Hello.", bob)), entry(1000, 2000, ("Bye.", bob))
    again = read(render_subtitle_file(subtitles_of(*entries), "ttml"), "a.ttml")
    assert [each.runs for each in again.entries] == [each.runs for each in entries]
    assert Loss.LAYOUT in find_losses(again, "ttml")


def test_a_character_that_xml_cannot_hold_is_named():
    with pytest.raises(Unwritable, match=r"Cue 2, at 00:00:01,000: TTML lacks the character U\+0007"):
        render_subtitle_file(subtitles_of(entry(0, 1000, "A"), entry(1000, 2000, "B\a")), "ttml")
