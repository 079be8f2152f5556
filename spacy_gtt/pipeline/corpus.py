"""The corpus reader of training configs."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from random import Random

import srsly
from spacy.language import Language
from spacy.training import Example

from ..errors import InputError, warn
from ..formats.options import Wanted
from ..model.augmentation import Sampling, draw_epoch
from ..templates import Document
from ..words import place_all
from .docbin import annotate
from .files import read_annotated
from .storage import DEFAULT_KEY


class Corpus:
    """Yields the next epoch on each call. The epochs depend on the seed alone."""

    def __init__(
        self, path: Path, extra: Path | None, sampling: Sampling, key: str, seed: int, partial: bool
    ) -> None:
        self.path, self.extra = path, extra
        self.sampling, self.key, self.seed = sampling, key, seed
        self.partial = partial
        self._epoch = 0

    def __call__(self, nlp: Language) -> Iterator[Example]:
        random = Random(f"{self.seed}/{self._epoch}")
        self._epoch += 1
        documents = draw_epoch(self._documents, self.sampling, random)
        if self.extra:
            swapping = Sampling(swap_share=1.0, fillers=self.sampling.fillers)
            documents += draw_epoch(self._extras, swapping, random)
            random.shuffle(documents)
        for document in documents:
            doc = nlp.make_doc(document.text)
            yield Example(doc, annotate(doc, document, self.key))

    @cached_property
    def _documents(self) -> list[Document]:
        return self._read(self.path)

    @cached_property
    def _extras(self) -> list[Document]:
        return self._read(self.extra) if self.extra else []

    def _read(self, path: Path) -> list[Document]:
        wanted = Wanted(
            spans_key=None if self.key == DEFAULT_KEY else self.key, partial=self.partial
        )
        results = [place_all(document) for document in read_annotated(path, wanted)]
        if count := sum(len(missing) for _, missing in results):
            warn(f"{path}: {count} mentions are not in their text, and are left out.")
        return [document for document, _ in results]


def create_corpus(
    path: Path | None,
    spans_key: str = DEFAULT_KEY,
    empty_share: float = 1.0,
    join_share: float = 0.0,
    swap_share: float = 0.0,
    fillers: Path | None = None,
    extra: Path | None = None,
    seed: int = 0,
    partial: bool = False,
) -> Corpus:
    """Build `spacy_gtt.Corpus.v1`, which reads any annotated file.

    `fillers` is a JSON file of `{role: [string]}` to swap in. `extra` is a second
    annotated file, all of which joins every epoch, with its entities swapped. With
    `partial`, a role that a record does not name is left out of its Doc.
    """
    if path is None:
        raise InputError("The corpus has no path. Give --paths.train and --paths.dev.")
    choices = srsly.read_json(fillers) if fillers else {}
    sampling = Sampling(empty_share, join_share, swap_share, choices)
    return Corpus(Path(path), Path(extra) if extra else None, sampling, spans_key, seed, partial)
