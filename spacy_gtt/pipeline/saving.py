"""Save a component: its model, and what was set on it after it was made.

A config does not learn of an assignment such as `filler.sep_factor = 1.0`. So each changed
setting is saved beside the config's value, and is restored unless the config has changed too,
as by `spacy.load(config=...)`.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly

from ..errors import InputError
from ..formats.files import replacing
from ..model import storage

if TYPE_CHECKING:
    from .component import TemplateFiller

_CHANGES = "changes.json"
# Marks a component saved before training, so that lost files are not mistaken for one.
_UNTRAINED = "untrained"


def settings_of(filler: "TemplateFiller") -> dict[str, Any]:
    """Return the settings that can be assigned, as JSON has them."""
    schema = [filler.roles, filler.events]
    return {"precision": filler.precision, "sep_factor": filler.sep_factor, "schema": schema}


def to_bytes(filler: "TemplateFiller", with_model: bool) -> bytes:
    extractor = filler.owner.savable if with_model else None
    files = storage.to_files(extractor) if extractor else {}
    packed: bytes = srsly.msgpack_dumps(files | {_CHANGES: _changes(filler)})
    return packed


def from_bytes(filler: "TemplateFiller", data: bytes, with_model: bool) -> None:
    files = srsly.msgpack_loads(data) if data else {}
    if _CHANGES in files:
        _restore(filler, files.pop(_CHANGES))
    if files and with_model:
        filler.owner.hold(storage.from_files(filler.owner.config, files))


def to_disk(filler: "TemplateFiller", folder: Path, with_model: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if extractor := filler.owner.savable if with_model else None:
        storage.save(extractor, folder)
        (folder / _UNTRAINED).unlink(missing_ok=True)
    else:
        (folder / _UNTRAINED).touch()
    with replacing(folder / _CHANGES) as draft:
        draft.write_bytes(_changes(filler))


def from_disk(filler: "TemplateFiller", folder: Path, with_model: bool) -> None:
    if (folder / _CHANGES).exists():
        _restore(filler, (folder / _CHANGES).read_bytes())
    if with_model and not (folder / _UNTRAINED).exists():
        filler.owner.hold(storage.load(filler.owner.config, folder))


def _changes(filler: "TemplateFiller") -> bytes:
    assigned = {
        name: {"config": filler.configured[name], "value": value}
        for name, value in settings_of(filler).items()
        if value != filler.configured[name]
    }
    owner = filler.owner
    state = {"assigned": assigned, "added": owner.added, "starts_afresh": owner.starts_afresh}
    return json.dumps(state, indent=2).encode()


def _restore(filler: "TemplateFiller", saved: bytes) -> None:
    try:
        state = json.loads(saved)
    except ValueError as error:
        raise InputError(f"The saved {_CHANGES} is damaged ({error}). Copy it again.") from error
    for name, change in state["assigned"].items():
        if change["config"] != filler.configured[name]:
            continue
        if name == "schema":
            filler.ask(*change["value"])
        else:
            setattr(filler, name, change["value"])
    filler.owner.added, filler.owner.starts_afresh = state["added"], state["starts_afresh"]
