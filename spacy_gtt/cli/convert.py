"""`spacy gtt convert`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument

from ..formats.options import Wanted
from .options import OutputFormat, Partial, Scores, protect_inputs
from .reading_options import with_reading_options


@with_reading_options
def convert(
    wanted: Wanted,
    source: Annotated[Path, Argument(help="muc34.tar.gz, or an annotated file.")],
    dest: Annotated[
        Path,
        Argument(help="A folder for the archive; else .jsonl, .csv, .xlsx, .spacy and so on."),
    ],
    partial: Partial = False,
    output_format: OutputFormat = None,
    scores: Scores = False,
) -> None:
    """Convert the MUC-4 archive to a corpus, or an annotated file to another format."""
    from ..formats.muc4 import read_splits
    from ..formats.spans import placed
    from ..pipeline.files import read_annotated, write_documents
    from ..pipeline.formats import assign_format, format_to_write

    if source.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
        output_format = None
        results = {
            dest / f"{split}{ending}": documents
            for split, documents in read_splits(source).items()
            for ending in (".jsonl", ".spacy")
        }
    else:
        wanted = replace(wanted, partial=partial)
        wanted, output_format = assign_format(wanted, [source], output_format)
        needs_offsets = format_to_write(dest, output_format).needs_offsets
        documents = read_annotated(source, wanted)
        results = {dest: list(placed(documents)) if needs_offsets else documents}
    for path in results:
        protect_inputs(path, [source])
    for path, documents in results.items():
        write_documents(documents, path, output_format, scores)
        counts = {
            "documents": len(documents),
            "entities": sum(len(found) for item in documents for found in item.template.values()),
        }
        if any(item.events is not None for item in documents):
            counts["events"] = sum(len(item.events or ()) for item in documents)
        print(f"Wrote {path}: " + ", ".join(f"{count} {what}" for what, count in counts.items()))
