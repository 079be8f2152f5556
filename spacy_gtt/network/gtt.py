"""The encoder as a decoder: its pointer embeddings and its pointer selection."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..pieces.pointers import MAX_EVENTS, Token
from ..pieces.windows import Source
from .encoder import TARGET_SEGMENT, Encoder


class GTT(Encoder):
    """BERT's weights, and no others, used as both encoder and pointer decoder."""

    def pool(self, wordings: Sequence[Sequence[int]]) -> Tensor:
        """Pool the pieces of each wording into one word vector. Shape: (n_wordings, width)."""
        sizes = np.array([len(pieces) for pieces in wordings])
        return functional.embedding_bag(
            self.tensor([piece for pieces in wordings for piece in pieces]),
            self.embeddings.words,
            self.tensor(sizes.cumsum() - sizes),
            mode="sum",
            per_sample_weights=self.tensor(np.repeat(sizes**-0.5, sizes).astype(np.float32)),
        )

    def pointer_embeddings(
        self, sources: Sequence[Source], targets: Sequence[Sequence[Token]]
    ) -> Tensor:
        """Give each target token the word and the position of what it points to.

        The tokens of an event also get one position for that event, which tells the
        event that is being written from the earlier ones. Shape: (n_tokens, width).
        """
        wordings: list[Sequence[int]] = []
        positions, events = [], []
        for source, tokens in zip(sources, targets, strict=True):
            for pointer, event in tokens:
                if pointer < 0:
                    wordings.append(source.cues.words[~pointer])
                    positions.append(source.cues.positions[~pointer])
                else:
                    wordings.append([int(source.token_ids[pointer])])
                    positions.append(int(source.positions[pointer]))
                events.append(event)
        words = self.pool(wordings)
        if any(events):
            places = self.tensor(events) * (self.shape.n_positions // (MAX_EVENTS + 2))
            marks = functional.embedding(places, self.embeddings.positions)
            words = words + marks * (places > 0)[:, None]
        return self.embeddings(words, self.tensor(positions), TARGET_SEGMENT)

    def pointer_logits(self, outputs: Tensor, pieces: Tensor, seps: Tensor) -> Tensor:
        """Select pointers by the dot product of target and source outputs.

        [SEP] follows the pieces. It has the lowest logit among the windows' [SEP]s,
        so a role stays open while any one window has more to give.

        Shapes: (..., n_tokens, width), (..., n_pieces, width) and
        (..., n_windows, n_seps, width) give (..., n_tokens, n_pieces + n_seps).
        """
        stop = (outputs.unsqueeze(-3) @ seps.mT).amin(-3)
        return torch.cat([outputs @ pieces.mT, stop], dim=-1) * self.logit_scale
