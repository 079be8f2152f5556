"""The work of `extract`: from the inputs, through a model here or on Ray, to the output."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from ..display.page import write_page
from ..display.progress import counted
from ..errors import InputError
from ..formats.json_files import write_json_lines
from ..formats.options import Wanted
from ..formats.reading import Reject
from ..formats.rejects import Rejects, rejects_path
from ..pipeline import files
from ..pipeline.formats import format_to_write
from ..pipeline.loading import ModelChoice, check_length, fill_documents, open_pipeline
from ..pipeline.selection import least_sure, without_weak_fillers
from ..ray_job.job import fill_on_ray
from ..templates import Document
from .options import protect_inputs

_PAGE = ".html"


@dataclass(frozen=True)
class Delivery:
    """What is kept of the results, and where it goes. No `output` is standard output."""

    output: Path | None
    format: str | None
    scores: bool
    min_score: float | None
    least_sure: int | None
    skip_bad: bool

    def check(self, inputs: Sequence[Path | None]) -> None:
        """Refuse a bad output before any work is done."""
        protect_inputs(self.output, inputs)
        if self.output and self._is_page:
            files.check_writable(self.output, (_PAGE,))
        elif self.output or self.format:
            format_to_write(self.output or Path("-"), self.format, [_PAGE])
        if self.output and self.skip_bad:
            protect_inputs(rejects_path(self.output), inputs)

    def deliver(self, documents: Iterable[Document]) -> None:
        # A bar would be drawn among the results if both went to the terminal.
        if self.output or self.least_sure or not sys.stdout.isatty():
            documents = counted(documents, "Extracting")
        if (min_score := self.min_score) is not None:
            documents = (without_weak_fillers(document, min_score) for document in documents)
        if self.least_sure:
            documents = least_sure(documents, self.least_sure)
        if self.output is None:
            self._print(documents)
        elif self._is_page:
            write_page(self.output, list(documents))
        else:
            files.write_documents(documents, self.output, self.format, self.scores)

    @property
    def _is_page(self) -> bool:
        return bool(self.output and self.output.suffix.lower() == _PAGE and not self.format)

    def _print(self, documents: Iterable[Document]) -> None:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as output:
            if self.format in (None, "jsonl"):
                write_json_lines(documents, output)
                return
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "output")
                files.write_documents(documents, path, self.format, self.scores)
                with path.open("rb") as file:
                    shutil.copyfileobj(file, output.buffer)


def run_extraction(
    inputs: Sequence[Path], wanted: Wanted, choice: ModelChoice, delivery: Delivery, ray: str | None
) -> None:
    """Run in this process, or on the Ray cluster at an address."""
    output = delivery.output
    if ray is not None and output is None:
        raise InputError("--ray needs --output, such as a .jsonl or .parquet file.")
    with ExitStack() as stack:
        rejects = stack.enter_context(Rejects.beside(output)) if delivery.skip_bad else None

        def sift(items: Iterable[Document | Reject]) -> Iterator[Document]:
            if rejects:
                return rejects.sift(items)
            where = f" They go to {rejects_path(output)}." if output else ""
            return files.accepted(items, f"To go on past bad records, give --skip-bad.{where}")

        if ray is None:
            texts = sift(files.rejecting(files.read_records(inputs, wanted), check_length))
            results = fill_documents(open_pipeline(choice), files.noting_repeats(texts))
        else:
            results = sift(stack.enter_context(closing(fill_on_ray(inputs, choice, wanted, ray))))
        delivery.deliver(results)
