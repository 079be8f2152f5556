"""Fetch a pretrained encoder and its tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError
from ..network.gtt import GTT
from ..network.hugging_face import check_encoder, convert_encoder
from ..pieces.tokenizer import PieceTokenizer


def load_encoder(name: str) -> tuple[PieceTokenizer, GTT]:
    """Load a model of the Hugging Face hub, or a folder, from safetensors only."""
    # This import takes seconds, and a saved pipeline never needs it.
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    try:
        with _quiet_loading():
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            check_encoder(name, config)
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            encoder, report = AutoModel.from_pretrained(
                name,
                config=config,
                use_safetensors=True,
                add_pooling_layer=False,
                output_loading_info=True,
            )
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {name!r} could not be loaded. It must be a model on "
            "huggingface.co or a folder, with weights in safetensors. Check the name and "
            "the network. For a machine without one, copy the Hugging Face cache "
            f"(HF_HOME) or a saved pipeline to it.\nThe cause: {error}"
        ) from error
    if report["missing_keys"]:
        raise InputError(f"The encoder {name!r} lacks some weights. Fetch it again.")
    definition = tokenizer.backend_tokenizer.to_str()
    return PieceTokenizer(definition), convert_encoder(encoder)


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
