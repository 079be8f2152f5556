"""`spacy gtt convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from .options import IdColumn, Roles, SpansKey, TextColumn, protect_inputs, split_roles


def convert(
    source: Annotated[Path, Argument(help="muc34.tar.gz, or an annotated file.")],
    dest: Annotated[
        Path,
        Argument(help="A folder for the archive; else .jsonl, .csv, .tsv or .spacy."),
    ],
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
) -> None:
    """Convert the MUC-4 archive to a corpus, or an annotated file to another format."""
    from ..formats.muc4 import read_splits
    from ..formats.options import Wanted
    from ..pipeline.files import read_annotated, write_documents

    protect_inputs(dest, [source])
    if source.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
        results = {
            dest / f"{split}{ending}": documents
            for split, documents in read_splits(source).items()
            for ending in (".jsonl", ".spacy")
        }
    else:
        wanted = Wanted(True, True, text_column, id_column, split_roles(roles), spans_key)
        results = {dest: read_annotated(source, wanted)}
    for path, documents in results.items():
        write_documents(documents, path)
        count = sum(len(found) for item in documents for found in item.template.values())
        print(f"Wrote {path}: {len(documents)} documents, {count} entities")
