import json
from pathlib import Path

import pytest

from spacy_gtt.metrics.bootstrap import paired_test
from spacy_gtt.metrics.events import judge_events, score_events
from spacy_gtt.templates import Document, Event, Mention

EVENTS = Path(__file__).parents[1] / "assets" / "muc4" / "events"


def event(type=None, **roles):
    entities = {
        role: tuple(tuple(map(Mention, names.split("="))) for names in value.split())
        for role, value in roles.items()
    }
    return Event(entities, type)


def document(*events):
    return Document("1").with_events(events)


def totals(predicted, gold, **options):
    """Count the right, predicted, gold and found fillers."""
    scores = score_events([document(*predicted)], [document(*gold)], **options)
    return scores.per_document()[0].tolist()


def test_events_are_paired_for_the_most_hits():
    gold = document(event("sale", A="ann", B="boat"), event("sale", A="bob", B="mill farm"))
    ours = document(event("sale", A="bob", B="car farm"), event("gift", A="ann"), event("sale"))
    verdicts = judge_events(ours, gold)
    assert [(v.gold_index, v.hits, v.size) for v in verdicts] == [
        (1, 3, 4),
        (None, 0, 2),
        (0, 1, 1),
    ]
    assert verdicts[0].right == verdicts[0].found == {("A", 0), ("B", 1)}


def test_fillers_in_the_wrong_event_are_wrong():
    gold = [event(A="ann", B="boat"), event(A="bob", B="mill")]
    assert totals([event(A="ann", B="mill"), event(A="bob", B="boat")], gold) == [2, 4, 4, 2]


def test_a_gold_type_may_offer_two():
    gold = [event("attack / bombing", A="ann")]
    assert totals([event("bombing", A="ann")], gold) == totals(gold, gold) == [2, 2, 2, 2]
    assert totals([event("arson", A="ann")], gold) == [0, 2, 2, 0]


def test_an_untyped_event_pairs_with_any_type_and_adds_no_filler():
    assert totals([event(A="ann")], [event("sale", A="ann")]) == [1, 1, 2, 1]
    assert totals([event("sale", A="ann"), event("gift")], [event(A="ann")]) == [1, 1, 1, 1]


def test_identical_gold_events_count_once_among_the_scored_roles():
    gold = [event("sale", A="ann", B="boat"), event("sale", A="ann", B="mill")]
    assert totals([event("sale", A="ann", B="car")], gold, roles=["A"]) == [2, 2, 2, 2]


def test_precision_and_recall_have_their_own_hits():
    ours, gold = [document(event(A="ann anna"))], [document(event(A="ann=anna bob"))]
    scores = score_events(ours, gold)
    assert scores.prf() == pytest.approx({"p": 1, "r": 1 / 2, "f": 2 / 3})
    silent = score_events([document()], gold)
    test = paired_test(scores.per_document(), silent.per_document())
    assert test["f"]["gain"] == pytest.approx(2 / 3)


@pytest.mark.skipif(not EVENTS.exists(), reason="The assets have not been fetched.")
def test_the_sequels_predictions_get_its_published_scores():
    def read(templates, text_of):
        return document(
            *(
                Event(
                    {
                        role: tuple(tuple(Mention(text_of(m)) for m in e) for e in entities if e)
                        for role, entities in template.items()
                        if role != "incident_type"
                    },
                    template["incident_type"],
                )
                for template in templates
            )
        )

    predictions = json.loads((EVENTS / "preds_gtt.out").read_text()).values()
    answers = map(json.loads, (EVENTS / "test.json").read_text().splitlines())
    scores = score_events(
        [read(item["pred_templates"], str) for item in predictions],
        [read(item["templates"], lambda mention: mention[0]) for item in answers],
    )
    assert [round(100 * value, 2) for value in scores.prf().values()] == [61.69, 42.36, 50.23]
