"""`spacy gtt score`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.options import Wanted
from .options import Matching, protect_inputs, split_roles
from .reading_options import with_reading_options


@with_reading_options
def score(
    wanted: Wanted,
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
) -> None:
    """Score predicted templates against gold ones with CEAF-TF, and their events too."""
    from ..display.score_report import ScoreReport, check_replaceable
    from ..formats.files import replacing
    from ..metrics.pairing import pair_by_id
    from ..pipeline.files import read_annotated, read_predictions

    protect_inputs(output, [predicted, gold, against])
    if output:
        check_replaceable(output)
    wanted = replace(wanted, text=False)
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
    report.add_choices()
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(report.result, indent=2) + "\n")
    print(json.dumps(report.result) if as_json else "\n\n".join(report.tables))
