"""Maps the colours of HDR video, PQ or HLG, to those of ordinary BT.709 video.

The transfer functions are those of ITU-R BT.2100, and reference white is that of ITU-R BT.2408. FFmpeg's
scaler can do this too, but it either clips the highlights or dims white to two thirds of the range, and it
takes seconds to start.
"""

from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

Colours = NDArray[np.float64]  # [..., RGB]

_REFERENCE_WHITE_NITS = 203
_KNEE = 0.5  # of reference white: light below this is kept, which takes in faces and most of a scene
_BT709_GAMMA = 2.4  # of a display, by ITU-R BT.1886
_TABLE_STEPS = 49  # for each of red, green and blue
_BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]]
)
_OTHERS_TO_BT709: dict[int, Colours] = {
    ColorPrimaries.BT709: np.eye(3),
    ColorPrimaries.SMPTE432: np.array(
        [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]]
    ),
}


def _pq_nits(signal: Colours) -> Colours:
    m1, m2, c1, c2, c3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
    power = signal ** (1 / m2)
    return 10_000 * (np.maximum(power - c1, 0) / (c2 - c3 * power)) ** (1 / m1)


def _hlg_nits(signal: Colours) -> Colours:
    """Return the light of the reference display, which has a peak of 1,000 nits and a system gamma of 1.2."""
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)
    luminance: Colours = scene @ _BT2020_LUMINANCE
    return 1000 * luminance[..., None] ** 0.2 * scene


_NITS_BY_TRANSFER: dict[int, Callable[[Colours], Colours]] = {
    ColorTrc.SMPTE2084: _pq_nits,
    ColorTrc.ARIB_STD_B67: _hlg_nits,
}


def is_hdr(frame: av.VideoFrame) -> bool:
    return frame.color_trc in _NITS_BY_TRANSFER


def tone_mapped(signal: Colours, transfer: int, primaries: int) -> Colours:
    """Return the BT.709 signal for an HDR one. Both run from 0 to 1.

    Above the knee, light approaches the brightest white and never reaches it, so that no highlight is clipped
    and no metadata is needed. A colour's three channels are dimmed alike, which keeps its hue.
    """
    light = _NITS_BY_TRANSFER[transfer](signal) / _REFERENCE_WHITE_NITS
    light = np.maximum(light @ _OTHERS_TO_BT709.get(primaries, _BT2020_TO_BT709).T, 0)
    excess, room = np.maximum(light.max(axis=-1, keepdims=True) - _KNEE, 0), 1 - _KNEE
    gain: Colours = (_KNEE + room * excess / (room + excess)) / (_KNEE + excess)
    return (light * gain) ** (1 / _BT709_GAMMA)


def write_colour_table(frame: av.VideoFrame, path: Path) -> None:
    """Write the mapping for an HDR frame's colours as a .cube file, which FFmpeg's `lut3d` filter reads."""
    steps = np.linspace(0, 1, _TABLE_STEPS)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1).reshape(-1, 3)
    mapped = tone_mapped(signal, frame.color_trc, frame.color_primaries)
    np.savetxt(path, mapped, "%.5f", header=f"LUT_3D_SIZE {_TABLE_STEPS}", comments="")
