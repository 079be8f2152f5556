"""Texts in, templates out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch

from ..decoding.classifying import classify
from ..decoding.merging import merge_fillers
from ..decoding.search import search
from ..decoding.state import Filler
from ..errors import InputError
from ..network.baselines import Baseline
from ..network.cache import prefill
from ..network.gtt import GTT
from ..network.precision import choose_dtype, for_prediction
from ..pieces.tokenizer import PieceTokenizer
from ..pieces.windows import Source, batch_by_slots, read_sources
from ..settings import Decoding, Recipe
from ..templates import Entity, Mention, Template

MAX_CHARACTERS = 1_000_000
# Slots decoded together, times the bytes of a number. BERT-base caches 18,432 numbers a slot.
_BATCH_BUDGET = {"cpu": 24576, "cuda": 131072}


@dataclass(frozen=True)
class Calibration:
    """A logistic map from a filler's evidence to the chance that it is right."""

    go_on: float = 0.5
    share: float = 1.0
    bias: float = 0.0

    @staticmethod
    def evidence(filler: Filler) -> tuple[float, float, float]:
        return filler.go_on, math.log(filler.share), 1.0

    def __call__(self, filler: Filler) -> float:
        go_on, share, _ = self.evidence(filler)
        logit = self.go_on * go_on + self.share * share + self.bias
        return round(0.5 + 0.5 * math.tanh(logit / 2), 4)


@dataclass
class Extractor:
    """A network, with its tokenizer, its roles and what was tuned on dev.

    `cues` maps each role, in decoding order, to its cue word.
    """

    recipe: Recipe
    tokenizer: PieceTokenizer
    network: GTT
    cues: dict[str, str]
    sep_factor: float | None = None
    calibration: Calibration = field(default_factory=Calibration)

    def __post_init__(self) -> None:
        window, most = self.recipe.reading.window, self.network.shape.n_positions
        if max(window, len(self.cues)) > most:
            raise InputError(
                f"The encoder has {most} positions, too few for a window of {window} "
                f"and {len(self.cues)} roles. Lower the model's reading.window."
            )
        self._converted: dict[torch.dtype, GTT] = {}
        self.set_cues(self.cues)

    def __getstate__(self) -> dict[str, object]:
        # Weights that are laid out for this processor cannot be pickled.
        return vars(self) | {"_converted": {}}

    def set_cues(self, cues: dict[str, str]) -> None:
        """Change the roles. No weight of GTT belongs to a role, so none is lost."""
        if self.recipe.reading.sep_per_role and 4 * len(cues) > self.recipe.reading.window:
            raise InputError(
                f"With sep_per_role, {len(cues)} roles need a window of {4 * len(cues)}. "
                "Raise the model's reading.window, or turn sep_per_role off."
            )
        if isinstance(self.network, Baseline):
            self.network.change_roles(list(self.cues), list(cues))
        self.cues = cues
        self.network.cues = [
            self.tokenizer(cue).ids.tolist() or [self.tokenizer.cls_id] for cue in cues.values()
        ]
        self.weights_changed()

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(self.cues)

    def weights_changed(self) -> None:
        """Forget the copies of the network that were converted for prediction."""
        self._converted.clear()

    def converted(self, dtype: torch.dtype) -> GTT:
        """Return the network as it predicts, converting it on first use."""
        if dtype not in self._converted:
            self._converted = {dtype: for_prediction(self.network, dtype)}
        return self._converted[dtype]

    def read(self, text: str) -> list[Source]:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"A text may have {MAX_CHARACTERS:,} characters, but one has "
                f"{len(text):,}. Split it into several documents."
            )
        n_seps = max(len(self.cues), 1) if self.recipe.reading.sep_per_role else 1
        return read_sources(self.tokenizer, text, self.recipe.reading, n_seps)

    def predict(
        self,
        texts: Sequence[str],
        precision: str = "auto",
        sep_factor: float | None = None,
    ) -> list[Template]:
        """Fill a template for each text."""
        decoding = self.recipe.decoding
        factors = (sep_factor, self.sep_factor, decoding.sep_factor)
        factor = next(factor for factor in factors if factor is not None)
        [found] = self.decode(texts, [replace(decoding, sep_factor=factor)], precision)
        return [self.to_template(fillers) for fillers in found]

    @torch.no_grad()
    def decode(
        self, texts: Sequence[str], decodings: Sequence[Decoding], precision: str
    ) -> list[list[list[Filler]]]:
        """Encode once, and return the fillers of each text under each decoding."""
        device, reading = self.network.device, self.recipe.reading
        dtype = choose_dtype(precision, device)
        network = self.converted(dtype)
        queue = [(i, part) for i, text in enumerate(texts) for part in self.read(text)]
        queue.sort(key=lambda item: -len(item[1]))
        found: list[list[list[list[Filler]]]] = [[[] for _ in texts] for _ in decodings]
        budget = _BATCH_BUDGET.get(device.type, _BATCH_BUDGET["cpu"]) // dtype.itemsize
        for batch in batch_by_slots((len(source) for _, source in queue), budget):
            owners, sources = zip(*queue[batch], strict=True)
            if isinstance(network, Baseline):
                results = classify(network, sources, reading, decodings)
            else:
                results = search(network, prefill(network, sources, dtype), reading, decodings)
            for parts, result in zip(found, results, strict=True):
                for owner, fillers in zip(owners, result, strict=True):
                    parts[owner].append(fillers)
        return [
            [self._merge(parts, decoding) for parts in documents]
            for decoding, documents in zip(decodings, found, strict=True)
        ]

    def to_template(self, fillers: Sequence[Filler]) -> Template:
        entities: list[list[Entity]] = [[] for _ in self.cues]
        for item in fillers:
            mention = Mention(item.text, item.start, item.end, self.calibration(item))
            entities[item.role].append((mention,))
        return dict(zip(self.cues, map(tuple, entities), strict=True))

    @staticmethod
    def _merge(parts: list[list[Filler]], decoding: Decoding) -> list[Filler]:
        """Prefer the earlier filler within a source, and the surer one across them."""
        fillers = [f for part in parts for f in merge_fillers(part, decoding.repeats)]
        fillers.sort(key=lambda filler: -filler.go_on)
        return merge_fillers(fillers, decoding.repeats)
