"""Half precision, where the hardware makes it the faster choice."""

import torch


def fast_precision(device: str) -> torch.autocast:
    native = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=native)
