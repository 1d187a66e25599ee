"""The network of Tsunoo et al. (2017), figures 1 and 2."""

import torch
from torch import Tensor, nn

from storyseg.models.fusion import WIDTHS
from storyseg.models.sequences import Sequences


class Pooled(nn.Module):
    """Equations 4, 10 and 11: a weighted sum of an RNN's states. `front` prepares each step."""

    def __init__(self, front: nn.Module, width: int, units: int) -> None:
        super().__init__()
        self.front, self.rnn = front, nn.RNN(width, units)

    def forward(self, steps: Tensor, weights: Tensor) -> Tensor:
        states, _ = self.rnn(self.front(steps))
        return (states * weights[:, :, None]).sum(0).reshape(-1, self.rnn.hidden_size)

    def embed(self, sequences: Sequences, pooling: str) -> Tensor:
        """Return a vector for each sentence: zeros for one without steps."""
        device = self.rnn.weight_hh_l0.device
        vectors = torch.zeros(len(sequences), self.rnn.hidden_size, device=device)
        for group in sequences.padded(pooling):
            rows, steps, weights = (torch.from_numpy(array).to(device) for array in group)
            vectors[rows] = self(steps, weights)
        return vectors


class Topics(nn.Module):
    """Equations 5 and 6. The input is sentences by programmes by features."""

    def __init__(self, width: int, units: int, topics: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, units, bidirectional=True)
        self.hidden = nn.Linear(2 * units + width, units)  # W_F, W_B and the bypass W_r, side by side
        self.output, self.dropout = nn.Linear(units, topics), nn.Dropout(dropout)

    def forward(self, sentences: Tensor) -> Tensor:
        sentences = self.dropout(sentences)
        both_ways, _ = self.lstm(sentences)
        hidden = self.hidden(torch.cat([both_ways, sentences], dim=-1)).sigmoid()
        return self.output(hidden).float().log_softmax(-1)


class Hierarchy(nn.Module):
    def __init__(
        self, terms: int, topics: int, units: int, fusion: str, acoustic_units: int, dropout: float
    ) -> None:
        super().__init__()
        self.table = nn.Embedding(terms, units)
        self.words = Pooled(self.table, units, units)
        self.frames, acoustic = None, WIDTHS.get(fusion, 0)
        if fusion in ("sentence", "gap"):
            self.frames, acoustic = Pooled(nn.Identity(), acoustic, acoustic_units), acoustic_units
        self.topics = Topics(units + acoustic, units, topics, dropout)

    def forward(self, words: Sequences, sound: Sequences | None, programmes: int, pooling: str) -> Tensor:
        """Return the log posteriors of sentences that take turns among `programmes` of one length."""
        vectors = self.words.embed(words, pooling)
        if sound is not None:
            heard = self.frames.embed(sound, pooling) if self.frames else torch.from_numpy(sound.firsts())
            vectors = torch.cat([vectors, heard.to(vectors.device)], dim=1)
        return self.topics(vectors.reshape(-1, programmes, vectors.shape[1])).flatten(0, 1)
