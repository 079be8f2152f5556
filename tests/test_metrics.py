import numpy as np
import pytest

from spacy_gtt import InputError, ceaf_tf
from spacy_gtt.formats.muc4 import read_published, read_splits
from spacy_gtt.formats.records import parse_template
from spacy_gtt.metrics.bootstrap import interval, paired_test, resample
from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.metrics.subsets import by_mentions, with_nested_roles
from spacy_gtt.metrics.verdicts import judge

BUILDING = [
    "Pilmai telephone company building",
    "telephone company building",
    "telephone company offices",
]
GOLD = {"Target": [BUILDING, "water pipes", "public telephone booth"]}


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([BUILDING[0], "water pipes", "public telephone booth", BUILDING[2]], [0.75, 1, 0.86]),
        ([BUILDING[0], "water pipes", "public telephone booth"], [1, 1, 1]),
        ([BUILDING[0], "public telephone booth"], [1, 0.67, 0.80]),
    ],
)
def test_table_7(predicted, expected):
    scores = ceaf_tf([{"Target": predicted}], [GOLD])["micro"]
    assert [round(value, 2) for value in scores.values()] == expected


@pytest.fixture(scope="module")
def gold(muc4):
    return {item.id: item.template for item in read_splits(muc4 / "muc34.tar.gz")["test"]}


@pytest.fixture(scope="module")
def published(muc4, gold):
    predicted = {d.id: d.template for d in read_published(muc4 / "reference" / "preds_s_t.out")}
    return score_templates([predicted[id] for id in gold], list(gold.values()))


def percents(scores, role=None):
    return [round(100 * value, 2) for value in scores.prf(role).values()]


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("PerpInd", [65.48, 39.86, 49.55]),
        ("PerpOrg", [66.04, 42.68, 51.85]),
        ("Target", [55.05, 44.12, 48.98]),
        ("Victim", [76.32, 61.05, 67.84]),
        ("Weapon", [61.82, 56.67, 59.13]),
        (None, [64.19, 47.36, 54.50]),
    ],
)
def test_tables_1_and_2(published, role, expected):
    assert percents(published, role) == expected


def test_table_3(published, gold):
    buckets = by_mentions(list(gold.values())).values()
    assert [[len(rows), *percents(published.of_documents(rows))] for rows in buckets] == [
        [24, 65.85, 46.55, 54.55],
        [14, 74.42, 45.71, 56.64],
        [34, 73.20, 45.81, 56.35],
        [13, 67.44, 41.43, 51.33],
        [38, 69.75, 52.53, 59.93],
    ]


def test_table_4(published, gold):
    rows = with_nested_roles(list(gold.values()), ["PerpInd", "PerpOrg"])
    # The authors' own list lacks this one, though it meets their rule in the released gold.
    rows.remove(list(gold).index("TST3-MUC4-0068"))
    assert len(rows) == 33
    assert percents(published.of_documents(rows), "PerpOrg") == [80.77, 46.67, 59.15]


def test_interval_of_the_published_score(published):
    assert 100 * interval(resample(published.per_document()))[2] == pytest.approx(
        [49.1, 59.6], abs=0.4
    )


def test_matching_is_the_best_one_and_not_greedy():
    assert ceaf_tf([{"R": ["x", "y"]}], [{"R": [["x", "y"], "x"]}])["micro"]["f"] == 1


def test_a_prediction_with_a_foreign_mention_does_not_match():
    assert ceaf_tf([{"R": [["x", "z"]]}], [{"R": [["x", "y"]]}])["micro"]["f"] == 0


@pytest.mark.parametrize(
    ("guess", "paper", "strict"),
    [("$15 million", 1, 0), ("the $1.5 million", 1, 0), ("$1.5  MILLION", 1, 1)],
)
def test_what_each_matching_forgives(guess, paper, strict):
    pair = [{"Price": [guess]}], [{"Price": ["$1.5 million"]}]
    assert [ceaf_tf(*pair, m)["micro"]["f"] for m in ("paper", "strict")] == [paper, strict]


def test_nothing_to_find_scores_zero():
    assert ceaf_tf([{"R": None}], [{"R": []}])["micro"] == {"p": 0, "r": 0, "f": 0}


def test_unequal_lists_are_refused():
    with pytest.raises(InputError, match="1 predicted templates and 0 gold"):
        ceaf_tf([{}], [])


def test_paired_test():
    good, bad = np.tile([2, 2, 2], (40, 1)), np.tile([1, 2, 2], (40, 1))
    assert paired_test(good, bad)["f"] == {"gain": 0.5, "low": 0.5, "high": 0.5, "p_value": 0}
    assert paired_test(good, good)["f"]["p_value"] == 1
    one_better = np.vstack([good[:1], bad[1:]])
    # The gain doubles when that one document is drawn at least twice.
    assert paired_test(one_better, bad)["f"]["p_value"] == pytest.approx(0.264, abs=0.02)


def test_kinds_of_error():
    gold = parse_template({"A": [["red boat", "boat"], "old mill", "farm"], "B": ["Bob"]})
    predicted = parse_template({"A": ["boat", "red boat", "Bob", "mill", "sky"]})
    assert [(v.entity[0].text, v.kind) for v in judge(predicted, gold, "strict")] == [
        ("boat", "right"),
        ("red boat", "duplicate"),
        ("Bob", "wrong role"),
        ("mill", "wrong boundary"),
        ("sky", "spurious"),
        ("old mill", "missed"),
        ("farm", "missed"),
        ("Bob", "missed"),
    ]
