"""The corpora that the ready models are trained and scored on, all read as `Record`s."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from spacy_gtt.errors import InputError

from . import attacks, entities, events, forms, questions, slots
from .records import Record

__all__ = ["NAMES", "Record", "read_corpus"]

_READERS: dict[str, Callable[[Path], Iterable[Record]]] = {
    "squad": questions.read_squad,
    "redocred": entities.read_redocred,
    "crossner": entities.read_crossner,
    "geneva": events.read_geneva,
    "famus": events.read_famus,
    "gvdb": slots.read_gvdb,
    "sgd": slots.read_sgd,
    "briefs": attacks.read_briefs,
    "forms": partial(forms.read_forms, held_out=False),
    "forms-held-out": partial(forms.read_forms, held_out=True),
    **{
        f"{name}-{split}": partial(read, split=split)
        for name, read in (
            ("phee", slots.read_phee),
            ("news", attacks.read_news),
            ("muc", attacks.read_muc),
        )
        for split in ("train", "dev", "test")
    },
}
NAMES = tuple(_READERS)


def read_corpus(name: str, assets: Path = Path("assets")) -> list[Record]:
    """Read one of `NAMES`. The same files always give the same records.

    In a corpus for training, every mention has offsets, and those that the text lacks are
    left out. A corpus for scoring (dev, test or held out) keeps them, without offsets.
    """
    if name not in _READERS:
        raise InputError(f"There is no corpus called {name!r}. Choose from {', '.join(NAMES)}.")
    try:
        records = list(_READERS[name](assets))
    except FileNotFoundError as error:
        command = "fetch" if name.startswith("muc") else "fetch-sources"
        raise InputError(
            f"The corpus {name} needs {error.filename}, which is missing. "
            f"Fetch it with: python -m spacy project run {command}"
        ) from error
    if name.endswith(("-dev", "-test", "-held-out")):
        return records
    return [
        record.placed() for record in records if record.document.text.strip() and record.wordings
    ]
