"""The boundary network: the hierarchy of Tsunoo et al. 2017, predicting starts in place of topics."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from storyseg.errors import ModelError
from storyseg.models.boundary.inputs import CONTEXT_WIDTH, EVIDENCE_WIDTH, VIEWS
from storyseg.models.boundary.similarity import NEIGHBOURS
from storyseg.models.registry import model_path
from storyseg.story import KINDS
from storyseg.training.loop import export_onnx
from storyseg.weights.folder import ModelFolder, opening, write_arrays, write_manifest

INPUTS = ("content", "cues", "evidence", "context", "band")
OUTPUTS = ("starts", "kinds")
PLACES = 8  # classes of distance from the story's start, and as many from its end
WEIGHTS = "weights.safetensors"  # what adapting and teaching start from; inference reads the ONNX file


@dataclass(frozen=True)
class Shape:
    content: int  # width of a sentence's vectors
    cues: int  # known cue phrases
    width: int = 192
    hidden: int = 128
    cue_width: int = 32
    dropout: float = 0.3
    members: int = 1
    voices: int = 0  # outputs of the side task on who speaks


class BoundaryNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.content = nn.Linear(shape.content, 96)
        self.cues = nn.Parameter(torch.zeros(shape.cues + 1, shape.cue_width))
        self.band = nn.Sequential(
            nn.Conv2d(VIEWS, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 8, 3, (1, 2), 1), nn.ReLU()
        )
        self.band_summary = nn.Linear(8 * (NEIGHBOURS + 1), 64)
        self.fuse = nn.Linear(96 + shape.cue_width + 64 + CONTEXT_WIDTH + EVIDENCE_WIDTH, shape.width)
        self.lstm = nn.LSTM(shape.width, shape.hidden, 2, batch_first=True, bidirectional=True)
        self.top = nn.Linear(2 * shape.hidden + shape.width, 96)
        self.heads = nn.Linear(96, 1 + len(KINDS) + 2 * PLACES + shape.voices)
        nn.init.constant_(self.heads.bias[:1], -3.0)

    def forward(
        self, content: Tensor, cues: Tensor, evidence: Tensor, context: Tensor, band: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Take programmes x sentences x features, and return logits of the starts, kinds and side tasks."""
        near = self.band(3 * band.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(2)
        parts = [
            self._drop(self.content(6 * content), 1.5),
            self._drop(self._sum_cues(cues), 1.0),
            self.band_summary(near).relu(),
            3 * context,
            evidence,
        ]
        sentences = self._drop(self.fuse(torch.cat([part.to(near.dtype) for part in parts], 2)).relu(), 0.5)
        states = self._drop(self.lstm(sentences)[0], 1.0)
        logits = self.heads(self.top(torch.cat([states, sentences], 2)).relu()).float()  # the bypass
        return logits[..., 0], logits[..., 1 : 1 + len(KINDS)], logits[..., 1 + len(KINDS) :]

    def _sum_cues(self, cues: Tensor) -> Tensor:
        if not self.training:  # ONNX has no bag; row 0 stays zero, so the sums are the same
            return functional.embedding(cues, self.cues).sum(2)
        return sum_rows(self.cues, cues, cues > 0)

    def _drop(self, values: Tensor, scale: float) -> Tensor:
        if not self.training:
            return values
        keep = 1 - scale * self.shape.dropout
        return values * ((torch.rand_like(values) < keep) / keep).to(values.dtype)


class Ensemble(nn.Module):
    """What a model folder holds: one network, or several whose answers are averaged."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.members = nn.ModuleList(BoundaryNetwork(shape) for _ in range(shape.members))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """From the INPUTS, return each sentence's probability of starting a story, and of each kind."""
        starts, kinds, _ = zip(*(member(*inputs) for member in self.members), strict=True)
        return torch.stack(starts).sigmoid().mean(0), torch.stack(kinds).softmax(3).mean(0)


def sum_rows(table: Tensor, ids: Tensor, present: Tensor) -> Tensor:
    """Add up the rows of a table that `ids` names along its last axis, wherever they are `present`."""
    sizes = present.sum(-1).flatten()
    sums = functional.embedding_bag(ids[present], table, (sizes.cumsum(0) - sizes).to(ids.dtype), mode="sum")
    return sums.unflatten(0, ids.shape[:-1])


def save_network(network: Ensemble, example: Mapping[str, Tensor], folder: ModelFolder) -> None:
    """Complete the folder that holds the network's lexicon."""
    inputs = {name: example[name][:1] for name in INPUTS}
    export_onnx(network, inputs, OUTPUTS, dict.fromkeys(INPUTS, (1,)), folder.path / "network.onnx")
    _quantise(folder.path / "network.onnx")
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    write_arrays(folder.path / WEIGHTS, weights)
    write_manifest(folder.path, "boundary", {**folder.settings, "shape": asdict(network.shape)})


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


def open_boundary_model(name: str | Path) -> ModelFolder:
    folder = ModelFolder.open(model_path(name))
    if folder.architecture != "boundary":
        raise ModelError(f"{name}: only a boundary model can be adapted or teach, not {folder.architecture}")
    return folder


def load_network(folder: ModelFolder) -> Ensemble:
    with opening(folder.path):
        network = Ensemble(Shape(**folder.settings["shape"]))
        network.load_state_dict({name: torch.tensor(array) for name, array in folder.arrays(WEIGHTS).items()})
    return network.eval()
