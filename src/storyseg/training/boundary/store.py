"""A network to its files in a model folder, and back."""

import logging
from dataclasses import asdict
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from storyseg.decoding.peaks import PeakRule
from storyseg.errors import ModelError
from storyseg.training.boundary.batches import Tensors
from storyseg.training.boundary.network import INPUTS, OUTPUTS, Ensemble, Shape
from storyseg.training.loop import export_onnx
from storyseg.weights.folder import ModelFolder, opening, write_arrays, write_manifest

WEIGHTS = "weights.safetensors"  # what adapting and teaching start from; inference reads the ONNX file


def save_network(network: Ensemble, example: Tensors, lexicon: ModelFolder, rule: PeakRule) -> None:
    """Complete the folder that holds the network's lexicon."""
    output = lexicon.path
    inputs = {name: example[name][:1] for name in INPUTS}
    export_onnx(network, inputs, OUTPUTS, dict.fromkeys(INPUTS, (1,)), output / "network.onnx")
    _quantise(output / "network.onnx")
    write_arrays(
        output / WEIGHTS, {name: value.half().numpy() for name, value in network.state_dict().items()}
    )
    write_manifest(
        output, "boundary", {**lexicon.settings, "shape": asdict(network.shape), "peaks": asdict(rule)}
    )


def _quantise(path: Path) -> None:
    """Keep the recurrent weights and the cue phrases as 8-bit integers: smaller, and faster to run."""
    # The quantiser gives advice through the root logger, which would set up a handler for it.
    logging.root.addHandler(silence := logging.NullHandler())
    try:
        quantize_dynamic(
            path, path, ["LSTM", "Gather"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
    finally:
        logging.root.removeHandler(silence)


def load_network(folder: ModelFolder) -> Ensemble:
    if folder.architecture != "boundary":
        raise ModelError(
            f"{folder.path}: only a boundary model can be adapted or teach, not {folder.architecture}"
        )
    with opening(folder.path):
        network = Ensemble(Shape(**folder.settings["shape"]))
        network.load_state_dict(
            {name: torch.from_numpy(array) for name, array in folder.arrays(WEIGHTS).items()}
        )
    return network.eval()
