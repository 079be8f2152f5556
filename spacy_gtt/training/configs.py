"""Read a user's training config, and refuse what `spacy gtt train` would not follow."""

from collections.abc import Iterator
from configparser import Error as SyntaxFault
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from catalogue import RegistryError
from confection import ConfigValidationError
from spacy.language import Language
from spacy.util import dot_to_object, load_config
from thinc.api import Config

from ..errors import InputError
from ..pipeline.loading import filler_of

# How a reader of all of a file, unchanged, is set.
_PLAIN_READER = {
    "spacy_gtt.Corpus.v1": {"empty_share": 1, "join_share": 0, "swap_share": 0, "extra": None},
    "spacy.Corpus.v1": {"limit": 0, "max_length": 0, "augmenter": None},
}


@contextmanager
def reporting_config_errors() -> Iterator[None]:
    try:
        yield
    except (ConfigValidationError, SyntaxFault, UnicodeError, RegistryError) as error:
        raise InputError(
            f"The config cannot be used. Correct it, and check it with `spacy debug config`.\n"
            f"The cause: {str(error).strip()}"
        ) from error


def read_config(path: Path) -> Config:
    with reporting_config_errors():
        config = load_config(path)
    if lacking := [name for name in ("nlp", "components", "corpora") if name not in config]:
        raise InputError(
            f"{path} has no section [{lacking[0]}], so it is no training config. Start from "
            "the config.cfg of a trained pipeline."
        )
    return config


def check_lang(lang: str) -> str:
    try:
        spacy.blank(lang)
    except ImportError as error:
        raise InputError(
            f'spaCy cannot tokenize the language {lang!r} here. Give a code such as "de", or "xx" '
            f"for any language with spaces.\nThe cause: {error}"
        ) from error
    return lang


def check_supported(nlp: Language, config: Config) -> None:
    """Check an interpolated config. The command's own files are in its [paths]."""
    training = config["training"]
    others = [
        name
        for name, pipe in nlp.pipeline
        if getattr(pipe, "is_trainable", False)
        and pipe is not filler_of(nlp)
        and name not in training["frozen_components"]
    ]
    if others or training["max_epochs"] != -1 or training["max_steps"] < 1:
        raise InputError(
            "`spacy gtt train` trains one template filler, with training.max_epochs = -1 "
            "and training.max_steps above 0. Change the config, or use `spacy train`."
        )
    dev: dict[str, Any] = dot_to_object(config, training["dev_corpus"])
    plain = _PLAIN_READER.get(dev.get("@readers", ""))
    if (
        plain is None
        or dev.get("path") != config["paths"]["dev"]
        or any(dev.get(name, value) != value for name, value in plain.items())
    ):
        raise InputError(
            f"`spacy gtt train` tunes on all of --dev, or on a part of DATA, and would ignore "
            f"[{training['dev_corpus']}]. Leave there only the reader spacy_gtt.Corpus.v1 and "
            "path = ${paths.dev}, or use `spacy train`."
        )
