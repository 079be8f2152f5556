"""Write a corpus as JSON Lines: python -m recipes.corpora NAME OUT.jsonl"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from spacy_gtt.errors import InputError
from spacy_gtt.formats.files import replacing
from spacy_gtt.formats.json_files import write_json_lines
from spacy_gtt.templates import Document

from . import NAMES, Record, read_corpus
from .sources import DATA


def with_wordings(record: Record) -> Document:
    """Note the plain wording of each role whose name, such as SQuAD's q0, is not that wording."""
    wordings = {role: ways[0] for role, ways in record.wordings.items() if ways[0] != role}
    return replace(record.document, meta={"wordings": wordings} if wordings else {})


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m recipes.corpora", description="Write a corpus.")
    parser.add_argument("name", choices=NAMES, metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("output", type=Path, metavar="OUT.jsonl", help="the file to write")
    parser.add_argument("--assets", type=Path, default=Path("assets"), help="where to read from")
    options = parser.parse_args(arguments)
    output: Path = options.output
    if output.suffix != ".jsonl":
        parser.error(f"The output's name must end in .jsonl, but is {output}.")
    if any(
        output.resolve().is_relative_to(f.resolve()) for f in (options.assets / "sources", DATA)
    ):
        parser.error(f"{output} is among the files that corpora are read from. Write elsewhere.")
    try:
        records = read_corpus(options.name, options.assets)
        with replacing(output) as draft, draft.open("w", encoding="utf-8") as file:
            write_json_lines(map(with_wordings, records), file)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(f"Wrote {len(records):,} documents to {output}.")


if __name__ == "__main__":
    main()
