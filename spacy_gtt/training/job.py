"""Turn the options of `spacy gtt train` into runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..pipeline.starting import export_encoder
from ..templates import Document
from ..words import place_all
from .configs import check_lang, read_config
from .fitting import Start, fit_config
from .run import Run, predict_fold, workspace_of


@dataclass(frozen=True)
class Job:
    """The command's options. Without `config`, one is fitted to each run's documents."""

    output: Path
    device: str
    config: Path | None = None
    encoder: str | None = None
    source: str | None = None
    epochs: int | None = None
    lang: str | None = None
    partial: bool = False

    def __post_init__(self) -> None:
        if self.encoder and self.source:
            raise InputError("--from brings its own encoder. Leave out --encoder.")
        if self.config and (
            self.encoder or self.source or self.epochs or self.lang or self.partial
        ):
            raise InputError(
                "Set the encoder, source, epochs, language and partial in the file of --config."
            )

    def plan(self, examples: Sequence[Document], dev: Sequence[Document] = ()) -> Run:
        if self.config:
            return Run(read_config(self.config), examples, dev)
        return Run(fit_config(examples, self._start, self.epochs, self.partial), examples, dev)

    def predict_fold(self, learnt: Sequence[Document], held: Sequence[Document]) -> list[Document]:
        run = self.plan([place_all(document)[0] for document in learnt])
        return predict_fold(run, held, self.output, self.device)

    @cached_property
    def _start(self) -> Start:
        encoder = self.encoder
        if encoder and (Path(encoder) / "config.cfg").is_file():
            export_encoder(Path(encoder), folder := workspace_of(self.output) / "encoder")
            encoder = str(folder)
        start = Start.open(encoder, self.source)
        return replace(start, lang=check_lang(self.lang)) if self.lang else start
