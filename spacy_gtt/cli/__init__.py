"""`spacy gtt`. Every spaCy command loads this, so commands import their work late."""

import typer
from spacy.cli import app as spacy_app

from .convert import convert
from .extract import OptionalAddress, extract
from .reporting import reporting
from .score import score
from .train import train
from .tune import tune
from .view import view

app = typer.Typer(
    name="gtt",
    help="Fill templates from documents: extract, train, score and review.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command(cls=OptionalAddress)(reporting(extract))
for command in (train, tune, score, view, convert):
    app.command()(reporting(command))
spacy_app.add_typer(app)
