"""The models that ship with the package."""

from pathlib import Path

from ..errors import InputError, listed
from ..settings import Recipe
from .difference import read_difference, read_header
from .extractor import Extractor

FOLDER = Path(__file__).parent.parent / "ready"


def ready_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.safetensors"))


def ready_roles(name: str, recipe: Recipe) -> tuple[str, ...]:
    """Return a ready model's roles, or none if it does not fit the recipe.

    A folder passes as the encoder, since it may hold a copy: loading checks that.
    """
    header = read_header(_path(name))
    names = header["encoder"], header["encoder"].partition("/")[2]
    fits = recipe.encoder in names or Path(recipe.encoder).is_dir()
    alike = recipe.architecture == "GTT" and recipe.reading.cues and not recipe.reading.sep_per_role
    return tuple(dict(header["cues"])) if fits and alike else ()


def load_ready(name: str, recipe: Recipe) -> Extractor:
    return read_difference(recipe, _path(name))


def _path(name: str) -> Path:
    if name not in ready_names():
        raise InputError(
            f"There is no ready model {name!r}. Set pretrained to null or one of: "
            f"{listed(ready_names())}."
        )
    return FOLDER / f"{name}.safetensors"
