"""Fetch a pretrained encoder and its tokenizer. The cache comes before the network."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import safetensors.torch

from ..errors import InputError
from ..network.encoder import Encoder
from ..network.hugging_face import check_encoder, convert_encoder
from ..pieces.tokenizer import PieceTokenizer
from ..settings import DEFAULT_ENCODER, V2_ENCODER

REVISIONS = {
    DEFAULT_ENCODER: "86b5e0934494bd15c9632b12f734a8a67f723594",
    V2_ENCODER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
"""The commit of each encoder that a ready model is a difference from."""


def load_encoder(name: str) -> tuple[PieceTokenizer, Encoder]:
    """Load a model of the Hugging Face hub, or a folder, from safetensors only.

    The weights may be mapped from their file. Copy those that are to be kept.
    """
    try:
        return _load_pinned(name) if is_pinned(name) else _load_any(name)
    except InputError:
        raise
    except Exception as error:  # The hub's client, safetensors and tokenizers share no other.
        raise InputError(
            f"The encoder {name!r} could not be loaded. It must be a model on "
            "huggingface.co or a folder, with whole files and weights in safetensors. Check "
            "the name and the network. For a machine without one, copy the Hugging Face cache "
            f"(HF_HOME) or a saved pipeline to it.\nThe cause: {error}"
        ) from error


def is_pinned(name: str) -> bool:
    return name in REVISIONS and not Path(name).is_dir()


def _load_pinned(name: str) -> tuple[PieceTokenizer, Encoder]:
    """Read three known files, which spares the seconds that transformers takes to import."""
    from huggingface_hub import hf_hub_download

    config, definition, weights = (
        Path(_cache_first(hf_hub_download, name, file, revision=REVISIONS[name]))
        for file in ("config.json", "tokenizer.json", "model.safetensors")
    )
    sizes = SimpleNamespace(**json.loads(config.read_bytes()))
    encoder = convert_encoder(sizes, safetensors.torch.load_file(weights))
    return PieceTokenizer(definition.read_text(encoding="utf-8")), encoder


def _load_any(name: str) -> tuple[PieceTokenizer, Encoder]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    def load(local_files_only: bool = False) -> tuple[PieceTokenizer, Encoder]:
        options: Any = {"trust_remote_code": False, "local_files_only": local_files_only}
        config = AutoConfig.from_pretrained(name, **options)
        check_encoder(name, config)
        encoder, report = AutoModel.from_pretrained(
            name,
            config=config,
            use_safetensors=True,
            add_pooling_layer=False,
            output_loading_info=True,
            **options,
        )
        if report["missing_keys"]:
            raise InputError(f"The encoder {name!r} lacks some weights. Fetch it again.")
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise FileNotFoundError("it has no tokenizer files, such as tokenizer.json")
        definition = tokenizer.backend_tokenizer.to_str()
        return PieceTokenizer(definition), convert_encoder(config, encoder.state_dict())

    with _quiet_loading():
        return _cache_first(load)


def _cache_first(fetch: Callable[..., Any], *arguments: str, **options: str) -> Any:
    with suppress(OSError):
        return fetch(*arguments, **options, local_files_only=True)
    return fetch(*arguments, **options)


@contextmanager
def _quiet_loading() -> Iterator[None]:
    """Hide the report of the pretraining heads that are left out. Progress stays."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
