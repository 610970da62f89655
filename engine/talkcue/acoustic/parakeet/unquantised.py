"""Loads a checkpoint as it is, in torch: for a GPU, or as a reference on the CPU."""

from dataclasses import replace

import torch

from talkcue.acoustic.parakeet.checkpoint import ModelCheckpoint
from talkcue.acoustic.parakeet.cuda_graphs import CapturedScorer
from talkcue.acoustic.parakeet.torch_network import TorchNetwork
from talkcue.acoustic.parakeet.transducer import Transducer
from talkcue.compute.processor import usable_cores

_MPS_BATCH = 4
_LARGEST_CUDA_BATCH = 32
_BYTES_A_WINDOW = 10**9  # of free GPU memory that is allowed for each window of a batch


def load_unquantised(checkpoint: ModelCheckpoint, device: str) -> Transducer:
    """Return the model in half precision and batched on a GPU, or in full precision on the CPU."""
    if device == "cpu":
        return Transducer(_network(checkpoint, device, torch.float32))
    dtype, batch_size, workers = torch.float16, _MPS_BATCH, 1  # two threads on MPS can kill the process
    if device == "cuda":
        # cuDNN plans for half a second at each new shape in each thread, and nearly every shape is new.
        torch.backends.cudnn.enabled = False
        torch.backends.cuda.enable_cudnn_sdp(False)
        if torch.cuda.is_bf16_supported(including_emulation=False):
            dtype = torch.bfloat16
        free_bytes, _total = torch.cuda.mem_get_info()
        batch_size = max(1, min(_LARGEST_CUDA_BATCH, free_bytes // _BYTES_A_WINDOW - 1))
        workers = max(2, min(batch_size // 3, usable_cores()))  # the search is mostly the processor's work
    model = Transducer(_network(checkpoint, device, dtype), batch_size, workers, batch_size)
    return replace(model, open_scorer=CapturedScorer) if device == "cuda" else model


def _network(checkpoint: ModelCheckpoint, device: str, dtype: torch.dtype) -> TorchNetwork:
    return TorchNetwork(
        {name: tensor.to(device, dtype).contiguous() for name, tensor in checkpoint.network_tensors()}
    )
