"""The weights that turn the output of the encoder's early blocks into a vector for each frame's voice.

Those blocks still hold who is speaking, which the later ones discard. See packaging/make_voices.py.
"""

from functools import cache

import numpy as np
from safetensors.numpy import load_file

from talkcue.acoustic.parakeet.network import Network
from talkcue.acoustic.scorer import Floats
from talkcue_resources import resource_path

VOICES_FILE = resource_path("voices", "parakeet.safetensors")


def voice_weights_for(network: Network) -> dict[int, Floats]:
    """Return the weights for `Network.with_voices`, or none if they were made for another kind of network."""
    weights = _voice_weights()
    widths = ((network.tensors.get(f"{block}.out.bias", ()), matrix) for block, matrix in weights.items())
    return weights if all(len(own) == len(made) for own, made in widths) else {}


@cache
def _voice_weights() -> dict[int, Floats]:
    return {int(block): matrix.astype(np.float32) for block, matrix in load_file(VOICES_FILE).items()}
