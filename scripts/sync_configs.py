"""Copy the values of configs/base.cfg to the configs that share them."""

from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "configs" / "base.cfg"

_FILLER, _RATE = "components.gtt_template_filler", "training.optimizer.learn_rate"
_SCHEDULE = {
    "training.max_steps",
    f"{_RATE}.initial_rate",
    f"{_RATE}.warmup_steps",
    f"{_RATE}.total_steps",
}
OWN_SETTINGS = {
    "configs/small.cfg": {*_SCHEDULE, f"{_FILLER}.model.encoder"},
    "configs/ready.cfg": {
        *_SCHEDULE,
        "training.eval_frequency",
        f"{_FILLER}.pretrained",
        f"{_FILLER}.model.learning.low_rank",
        "corpora.train.swap_share",
        "corpora.train.fillers",
        "corpora.train.extra",
    },
    "spacy_gtt/training/default.cfg": {f"{_FILLER}.scorer.match"},
}
"""What each config decides for itself, beside the settings that the source lacks."""


def named_lines(path: Path) -> Iterator[tuple[str | None, str]]:
    """Yield each line, with the full name of its setting if it has one.

    Working on lines keeps a file's comments and order, which spaCy's `Config` would lose.
    """
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines(keepends=True):
        if line.startswith("["):
            section = line.strip()[1:-1]
        key, equals, _ = line.partition(" = ")
        yield (f"{section}.{key}" if equals and not key.startswith("#") else None), line


def synced(name: str, source: Path = SOURCE) -> str:
    """Return a config's text, with the source's value for each setting that they share."""
    own = OWN_SETTINGS[name]
    shared = {key: line for key, line in named_lines(source) if key and key not in own}
    return "".join(shared.get(key, line) for key, line in named_lines(ROOT / name))


if __name__ == "__main__":
    for name in OWN_SETTINGS:
        (ROOT / name).write_text(synced(name), encoding="utf-8")
