"""The models that ship with the package."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from ..errors import InputError, listed
from ..schema import Schema
from ..settings import DEFAULT_ENCODER, ModelConfig
from .difference import read_difference, read_header
from .extractor import Extractor
from .storage import Description, recipe_of, schema_of

FOLDER = Path(__file__).parent.parent / "ready"
GENERAL = "general.v1"
"""The model for any roles."""


def ready_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.safetensors"))


@dataclass(frozen=True)
class Ready:
    """A ready model, of which only the description has been read."""

    path: Path
    description: Description

    @classmethod
    @cache
    def named(cls, name: str) -> Self:
        if name not in ready_names():
            raise InputError(
                f"There is no ready model {name!r}. Set pretrained to null or one of: "
                f"{listed(ready_names())}."
            )
        path = FOLDER / f"{name}.safetensors"
        return cls(path, read_header(path))

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def schema(self) -> Schema:
        return schema_of(self.description)

    @cached_property
    def reads_schema(self) -> bool:
        """Whether it can be asked for roles that it has not learnt."""
        return recipe_of(ModelConfig(), self.description).reading.prefix

    def fits(self, config: ModelConfig) -> bool:
        """Tell whether a config leaves the encoder and the kind of target to this model.

        A folder passes as the encoder, since it may hold a copy: loading checks that.
        """
        name = self.description["encoder"]
        encoders = DEFAULT_ENCODER, DEFAULT_ENCODER.partition("/")[2], name, name.partition("/")[2]
        if config.architecture != "GTT":
            return False
        ours, theirs = (recipe_of(c, self.description).reading for c in (ModelConfig(), config))
        alike = all(
            getattr(ours, s) == getattr(theirs, s) for s in ("cues", "sep_per_role", "prefix")
        )
        return alike and (config.encoder in encoders or Path(config.encoder).is_dir())

    def load(self, config: ModelConfig) -> Extractor:
        recipe = recipe_of(config, self.description)
        if Path(config.encoder).is_dir():
            recipe = replace(recipe, encoder=config.encoder)
        return read_difference(recipe, self.path)
