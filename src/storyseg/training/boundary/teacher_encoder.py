"""An encoder that has no ONNX form, run by torch while its word table is distilled."""

import json

import numpy as np
import torch
from tokenizers import Tokenizer

from storyseg.errors import needs_extra
from storyseg.models.boundary.encoder import Encoder
from storyseg.training.precision import fast_precision


class TorchEncoder(Encoder):
    def _open(self, name: str) -> None:
        with needs_extra("distil", f"distilling {name}"):
            from transformers import AutoModel
        self._model = AutoModel.from_pretrained(name).eval()

    def _states(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        with torch.no_grad(), fast_precision("cpu"):
            states = self._model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))[0]
        return states.float().numpy()


def smaller_vocabulary(tokenizer: Tokenizer, most: int) -> tuple[Tokenizer, np.ndarray]:
    """Keep a unigram tokenizer's single characters and likeliest lower-case pieces.

    Return the new tokenizer, and for each of its tokens the old id.
    """
    form = json.loads(tokenizer.to_str()) | {"truncation": None}
    if form["model"]["type"] != "Unigram":
        return Tokenizer.from_str(json.dumps(form)), np.arange(tokenizer.get_vocab_size())
    pieces = form["model"]["vocab"]
    usable = [index for index, (piece, _) in enumerate(pieces[:-1]) if piece == piece.lower()]
    ranked = sorted(usable, key=lambda index: (len(pieces[index][0]) > 1 and index > 3, -pieces[index][1]))
    kept = np.sort(ranked[:most])
    form["model"]["vocab"] = [(pieces[index][0], round(pieces[index][1], 2)) for index in kept]
    form["added_tokens"] = [token for token in form["added_tokens"] if token["id"] in kept[:4]]
    return Tokenizer.from_str(json.dumps(form)), kept
