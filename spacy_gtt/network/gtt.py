"""The shared encoder-decoder, its pointer embeddings and its pointer selection."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..pieces.windows import Source, round_up
from .layers import Attend, Embeddings, Layer, Shape, drop

SOURCE_SEGMENT, TARGET_SEGMENT = 0, 1


class GTT(nn.Module):
    """BERT's weights, and no others, used as both encoder and pointer decoder.

    `cues` holds the wordpiece ids of each role's cue word.
    """

    def __init__(
        self, shape: Shape, cues: Sequence[Sequence[int]] = (), logit_scale: float = 1.0
    ) -> None:
        super().__init__()
        self.shape = shape
        self.cues = cues
        self.logit_scale = logit_scale
        self.embeddings = Embeddings(shape)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.n_layers))

    @classmethod
    def from_weights(cls, shape: Shape, weights: dict[str, Tensor]) -> Self:
        """Build the network around existing tensors, without copying them."""
        with torch.device("meta"):
            network = cls(shape)
        network.load_state_dict(weights, assign=True)
        return network

    @property
    def device(self) -> torch.device:
        return self.embeddings.words.device

    def tensor(self, array: NDArray[Any] | Sequence[int]) -> Tensor:
        return torch.as_tensor(array).to(self.device, non_blocking=True)

    def cue_vectors(self) -> Tensor:
        """Pool each cue's pieces into one word vector. Shape: (n_roles, width)."""
        pieces = [self.embeddings.look_up(self.tensor(cue)) for cue in self.cues]
        return torch.stack([cue.sum(0) / len(cue) ** 0.5 for cue in pieces])

    def embed_sources(self, sources: Sequence[Source]) -> Tensor:
        """Embed sources end to end. Shape: (n_slots, width)."""
        ids = self.tensor(np.concatenate([source.token_ids for source in sources]))
        positions = self.tensor(np.concatenate([item.positions for item in sources]))
        return self.embeddings(self.embeddings.look_up(ids), positions, SOURCE_SEGMENT)

    def pointer_embeddings(
        self, sources: Sequence[Source], targets: Sequence[NDArray[np.int64]]
    ) -> Tensor:
        """Give each target token the word and the position of the slot it points to.

        A cue takes its role's index as its position, so that roles stay apart even if
        their cues have the same pieces. Shape: (n_tokens, width).
        """
        pairs = [(s, t.clip(min=0)) for s, t in zip(sources, targets, strict=True)]
        ids = self.tensor(np.concatenate([s.token_ids[slots] for s, slots in pairs]))
        places = self.tensor(np.concatenate([s.positions[slots] for s, slots in pairs]))
        words, tokens = self.embeddings.look_up(ids), np.concatenate(targets)
        # Each cue looked up costs a gradient the size of the vocabulary, even if unused.
        if (tokens < 0).any():
            roles = self.tensor(~tokens)
            is_cue = roles >= 0
            cues = functional.embedding(roles.clamp(min=0), self.cue_vectors())
            words = torch.where(is_cue[:, None], cues, words)
            places = torch.where(is_cue, roles, places)
        return self.embeddings(words, places, TARGET_SEGMENT)

    def forward(self, embedded: Tensor, attends: Sequence[Attend], dropout: float = 0.0) -> Tensor:
        """Run all layers, each with its own attention. Shape: (n_tokens, width)."""
        n_tokens = len(embedded)
        # A CPU compiles a kernel for each new shape, so keep the shapes few.
        padding = (
            round_up(n_tokens, 64 if n_tokens > 512 else 16 if n_tokens > 64 else 4) - n_tokens
        )
        hidden = drop(functional.pad(embedded, (0, 0, 0, padding)), dropout)
        for layer, attend in zip(self.layers, attends, strict=True):
            hidden = layer(hidden, _ignoring(padding, attend), dropout)
        return hidden[:n_tokens]

    def pointer_logits(self, outputs: Tensor, pieces: Tensor, seps: Tensor) -> Tensor:
        """Select pointers by the dot product of target and source outputs.

        [SEP] follows the pieces. It has the lowest logit among the windows' [SEP]s,
        so a role stays open while any one window has more to give.

        Shapes: (..., n_tokens, width), (..., n_pieces, width) and
        (..., n_windows, n_seps, width) give (..., n_tokens, n_pieces + n_seps).
        """
        stop = (outputs.unsqueeze(-3) @ seps.mT).amin(-3)
        return torch.cat([outputs @ pieces.mT, stop], dim=-1) * self.logit_scale


def _ignoring(padding: int, attend: Attend) -> Attend:
    if not padding:
        return attend

    def attend_unpadded(projected: Tensor) -> Tensor:
        tokens, _ = projected.split([len(projected) - padding, padding])
        return functional.pad(attend(tokens), (0, 0, 0, 0, 0, padding))

    return attend_unpadded
