import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase

from talkcue.document.burn_style import BurnStyle
from talkcue.document.markup import Style
from talkcue.document.model import Cue, Word
from talkcue_app.ui.subtitle_drawing import subtitle_image

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(text="Hello there", *, picture=(640, 360), place=2, word_style=None, **style):
    cue = Cue("en", 0, 1000, (Word(text, style=word_style or Style()),), place=place)
    image = subtitle_image([cue], *picture, BurnStyle(**style))
    return np.frombuffer(image.constBits(), np.uint8).reshape(*picture[::-1], 4).astype(int)


def extent(rgba):
    """The left, top, right and bottom of what is drawn, as shares of the picture."""
    rows, columns = np.nonzero(rgba[..., 3])
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / (rgba.shape[1::-1] * 2)


def test_the_margin_is_from_the_chosen_edge_and_a_cues_own_place_stays():
    assert extent(drawn(margin=20))[3] == pytest.approx(0.8, abs=0.005)
    assert extent(drawn(position="top", margin=20))[1] == pytest.approx(0.2, abs=0.005)
    assert extent(drawn(place=8, margin=20))[1] == pytest.approx(0.05, abs=0.005)
    assert extent(drawn(place=1, position="top"))[3] == pytest.approx(0.95, abs=0.005)


def test_twice_the_size_is_twice_as_wide():
    small, large = extent(drawn(size=5)), extent(drawn(size=10))
    assert large[2] - large[0] == pytest.approx(2 * (small[2] - small[0]), rel=0.03)


def test_a_small_preview_breaks_lines_where_the_full_picture_does():
    for count in range(12, 22):
        small, full = (drawn("word " * count, picture=size) for size in ((384, 216), (1280, 720)))
        assert extent(small) == pytest.approx(extent(full), abs=0.006)


def test_boxes_and_outlines():
    band = drawn("Two\nlines", box="band", opacity=50)
    assert list(extent(band)[::2]) == [0, 1]
    assert band[:, 0, 3][band[:, 0, 3] > 0][1:-1] == pytest.approx(128, abs=1)  # with no seam
    outlined, bare = drawn(box="none"), drawn(opacity=0)
    assert (outlined == (0, 0, 0, 255)).all(axis=2).sum() > 50 and not (bare == (0, 0, 0, 255)).all(
        axis=2
    ).any()
    assert extent(outlined) == pytest.approx(extent(bare), abs=0.01)


def test_a_words_own_colour_wins_and_italics_stay_bold():
    def has(rgba, colour):
        return (abs(rgba - colour).max(axis=2) < 30).any()

    assert has(drawn(colour="#ffff00"), (255, 255, 0, 255))
    assert has(drawn(colour="#ffff00", word_style=Style(colour="#00ffff")), (0, 255, 255, 255))
    plain, bold = (drawn(word_style=Style(italic=True), bold=bold, opacity=0) for bold in (False, True))
    assert bold[..., 3].sum() > 1.1 * plain[..., 3].sum()


def test_the_font_is_used():
    fixed = next(name for name in QFontDatabase.families() if "Mono" in name or "Courier" in name)
    assert extent(drawn("iiiiiiii", font=fixed))[2] > extent(drawn("iiiiiiii"))[2] + 0.02
