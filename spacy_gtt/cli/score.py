"""`spacy gtt score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import (
    IdColumn,
    Matching,
    Roles,
    SpansKey,
    TextColumn,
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
) -> None:
    """Score predicted templates against gold ones with CEAF-TF."""
    from ..display.tables import error_table, gain_table, score_table, subset_table
    from ..formats.files import replacing
    from ..formats.options import Wanted
    from ..metrics import subsets
    from ..metrics.bootstrap import paired_test
    from ..metrics.ceaf import score_templates
    from ..metrics.pairing import pair_by_id
    from ..metrics.verdicts import judge
    from ..pipeline.files import read_annotated, read_predictions

    protect_inputs(output, [predicted, gold, against])
    wanted = Wanted(False, True, text_column, id_column, split_roles(roles), spans_key)
    documents = read_annotated(gold, wanted)
    answers = [document.template for document in documents]
    ours, *others = (
        [item.template for item in pair_by_id(read_predictions(path, wanted), documents)]
        for path in filter(None, [predicted, against])
    )
    scores = score_templates(ours, answers, match)
    result, tables = scores.to_json(), [score_table(scores)]
    for theirs in others:
        rival = score_templates(theirs, answers, match)
        test = paired_test(scores.per_document(), rival.per_document())
        result["p_value"] = test["f"]["p_value"]
        tables.append(gain_table(test))
    if errors:
        pairs = zip(ours, answers, strict=True)
        tables.append(error_table(v for pair in pairs for v in judge(*pair, match)))
    if by_mentions:
        parts = {k: scores.of_documents(rows) for k, rows in subsets.by_mentions(answers).items()}
        result["by_mentions"] = {k: part.prf() for k, part in parts.items()}
        tables.append(subset_table("mentions per entity", {k: (p, None) for k, p in parts.items()}))
    if two_roles := split_roles(nested):
        part = scores.of_documents(subsets.with_nested_roles(answers, two_roles))
        result["nested"] = {role: part.prf(role) for role in two_roles}
        tables.append(subset_table("nested role", {role: (part, role) for role in two_roles}))
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(result, indent=2) + "\n")
    print(json.dumps(result) if as_json else "\n\n".join(tables))
