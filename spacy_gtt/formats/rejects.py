"""The file in which bad records are set aside."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self, TextIO

from ..errors import InputError, warn
from ..templates import Document
from .files import replacing
from .json_values import to_json
from .reading import Reject


def rejects_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.rejects.jsonl")


@dataclass(frozen=True)
class Rejects:
    """Takes the bad records. Without a file, each becomes a notice."""

    path: Path | None = None
    file: TextIO | None = None

    @classmethod
    @contextmanager
    def beside(cls, output: Path | None) -> Iterator[Self]:
        """Open the file of an output. Like the output, it appears only when complete."""
        if output is None:
            yield cls()
            return
        path = rejects_path(output)
        with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
            yield cls(path, file)

    def sift(self, items: Iterable[Document | Reject]) -> Iterator[Document]:
        """Yield the documents. If every record is bad, the cause is no record's: that raises."""
        first, n_bad, n_good = None, 0, 0
        for item in items:
            if isinstance(item, Document):
                n_good += 1
                yield item
            else:
                first, n_bad = first or item, n_bad + 1
                self._add(item)
        if n_bad and not n_good:
            raise InputError(f"No record could be read. The first is {first}")
        if n_bad and self.path:
            warn(
                f"{n_bad} of {n_bad + n_good} records could not be read. They are in "
                f"{self.path}, with the reasons."
            )

    def _add(self, item: Reject) -> None:
        if self.file is None:
            warn(f"{item} It was skipped.")
            return
        record = item.record.encode(errors="surrogateescape").decode(errors="backslashreplace")
        self.file.write(to_json(asdict(item) | {"record": record}) + "\n")
