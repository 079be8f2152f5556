"""Template filling for spaCy with GTT. These names are the public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .display.notebook import review
    from .errors import InputError, InputWarning
    from .pipeline.export import to_dict, to_rows
    from .pipeline.extensions import (
        get_template,
        get_templates,
        register_extensions,
        set_template,
        set_templates,
    )
    from .pipeline.scorer import ceaf_tf

__all__ = [
    "InputError",
    "InputWarning",
    "ceaf_tf",
    "get_template",
    "get_templates",
    "register_extensions",
    "review",
    "set_template",
    "set_templates",
    "to_dict",
    "to_rows",
]

# Every spaCy program imports this package through its entry points, and the model must
# run without spaCy, so nothing is imported until it is asked for.
_HOMES = {
    "InputError": ".errors",
    "InputWarning": ".errors",
    "ceaf_tf": ".pipeline.scorer",
    "get_template": ".pipeline.extensions",
    "get_templates": ".pipeline.extensions",
    "register_extensions": ".pipeline.extensions",
    "review": ".display.notebook",
    "set_template": ".pipeline.extensions",
    "set_templates": ".pipeline.extensions",
    "to_dict": ".pipeline.export",
    "to_rows": ".pipeline.export",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
