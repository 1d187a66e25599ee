"""From a torch network to the ONNX file that inference runs."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from storyseg.outputs import write_atomic


def export_onnx(
    network: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[str, Sequence[int]],
    path: Path,
) -> None:
    """Trace `network` on example `inputs`. `free_axes` names each input's axes of any size."""
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in free_axes.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but only it keeps a recurrent layer's length free.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.cpu().eval(),
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    write_atomic(path, buffer.getvalue())
