import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, ColorTrc

from talkcue.video.tone_mapping import tone_mapped

PQ, HLG = ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67


def grey(signal, transfer):
    return tone_mapped(np.outer(signal, np.ones(3)), transfer, ColorPrimaries.BT2020)


@pytest.mark.parametrize(("transfer", "white"), [(PQ, 0.58), (HLG, 0.75)])
def test_the_reference_levels_of_bt2408_come_out_alike(transfer, white):
    black, grey_card, paper = grey([0, 0.38, white], transfer)
    assert black == pytest.approx([0] * 3)
    assert grey_card == pytest.approx([(26 / 203) ** (1 / 2.4)] * 3, abs=0.01)
    assert paper == pytest.approx([0.89] * 3, abs=0.01)


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_no_highlight_is_clipped(transfer):
    ramp = grey(np.linspace(0, 1, 200), transfer)[:, 1]
    assert (np.diff(ramp) > 0).all() and 0.97 < ramp[-1] < 1


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("primaries", list(ColorPrimaries))
def test_every_colour_stays_in_range(transfer, primaries):
    mapped = tone_mapped(np.random.default_rng(0).random((1000, 3)), transfer, primaries)
    assert ((mapped >= 0) & (mapped <= 1)).all()
