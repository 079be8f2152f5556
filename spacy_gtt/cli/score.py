"""`spacy gtt score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import (
    Choice,
    Format,
    IdColumn,
    Matching,
    Roles,
    RowPerEvent,
    SpansKey,
    TextColumn,
    TypeColumn,
    build_wanted,
    protect_inputs,
    split_roles,
)


def score(
    predicted: Annotated[Path, Argument(help="Predicted templates.")],
    gold: Annotated[Path, Argument(help="Right templates, with the same ids.")],
    match: Matching = "paper",
    against: Annotated[
        Path | None, Option(help="Other predictions, for a paired bootstrap test.")
    ] = None,
    errors: Annotated[bool, Option("--errors", help="Count errors by kind.")] = False,
    by_mentions: Annotated[
        bool, Option("--by-mentions", help="Score by the gold mentions per entity.")
    ] = False,
    nested: Annotated[
        str | None, Option(metavar="A,B", help="Score where these two roles share a word.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not tables.")] = False,
    output: Annotated[Path | None, Option(help="Also write the JSON here.")] = None,
    roles: Roles = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = None,
    spans_key: SpansKey = None,
    type_column: TypeColumn = None,
    row_per_event: RowPerEvent = False,
    choices: Choice = None,
    format: Format = None,
) -> None:
    """Score predicted templates against gold ones with CEAF-TF, and their events too."""
    from ..display.score_report import ScoreReport, check_replaceable
    from ..formats.files import replacing
    from ..metrics.pairing import pair_by_id
    from ..pipeline.files import read_annotated, read_predictions

    protect_inputs(output, [predicted, gold, against])
    if output:
        check_replaceable(output)
    wanted = build_wanted(
        text=False,
        text_column=text_column,
        id_column=id_column,
        roles=roles,
        spans_key=spans_key,
        type_column=type_column,
        row_per_event=row_per_event,
        choices=choices,
        format=format,
    )
    answers = read_annotated(gold, wanted)
    ours = pair_by_id(read_predictions(predicted, wanted), answers)
    rival = pair_by_id(read_predictions(against, wanted), answers) if against else None
    report = ScoreReport(ours, answers, match, rival)
    if errors:
        report.add_errors()
    if by_mentions:
        report.add_by_mentions()
    if two_roles := split_roles(nested):
        report.add_nested(two_roles)
    report.add_events()
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(report.result, indent=2) + "\n")
    print(json.dumps(report.result) if as_json else "\n\n".join(report.tables))
