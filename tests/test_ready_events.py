"""general.v1 and attacks.v1, as they ship. The floors lie a few points under their dev scores."""

import csv
from dataclasses import replace

import pytest
import spacy

from spacy_gtt.metrics.ceaf import score_templates
from spacy_gtt.metrics.events import score_events
from spacy_gtt.pipeline.loading import fill_documents
from spacy_gtt.settings import FACTORY, V2_ENCODER

from .samples import ROOT, strings

NEWS = ROOT / "examples" / "news.csv"
DEAL = "Elport Labs bought Fenwick Foods for $40 million on Friday."
ENDINGS = "nek", "rel", "dova", "stad", "burg", "mira"
INCIDENTS = (
    "In {town}, a car bomb exploded at a market and killed {number} people.",
    "Gunmen opened fire on a checkpoint in {town}, wounding {number} soldiers.",
    "A suicide bomber killed {number} worshippers at a temple in {town}.",
)


def load(hub, **config):
    hub(V2_ENCODER)
    nlp = spacy.blank("en")
    nlp.add_pipe(FACTORY, config=config)
    return nlp


@pytest.fixture(scope="module")
def ask(hub):
    """Give general.v1 other roles, without loading it again."""
    nlp = load(hub, roles=["anything"])

    def change(roles):
        nlp.get_pipe(FACTORY).roles = roles
        return nlp

    return change


@pytest.fixture(scope="module")
def attacks(hub):
    return load(hub, pretrained="attacks.v1")


def test_general_keeps_its_score_on_medical_sentences(ask, corpus):
    gold = corpus("phee-dev")[:80]
    predicted = fill_documents(ask(list(gold[0].template)), gold)
    scores = score_templates([d.template for d in predicted], [d.template for d in gold])
    assert scores.prf()["f"] >= 0.45


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_names_in_code_are_read_as_words_whatever_the_texts_case(ask, case):
    found = ask(["buyerName", "COMPANY_SOLD", "PRICE_USD"])(case(DEAL))._.template
    expected = "Elport Labs", "Fenwick Foods", "$40 million"
    assert list(strings(found).values()) == [[case(string)] for string in expected]


def test_two_purchases_give_two_rows(gtt, hub, tmp_path):
    hub(V2_ENCODER)
    output = tmp_path / "deals.csv"
    event = "acquisition: buyer, company, price"
    assert gtt("extract", NEWS, "--event", event, "--output", output).status == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["type"]]
    assert [(row["buyer"], row["price"]) for row in rows] == [
        ("Elport Labs", "$40 million"),
        ("Nordale Energy", "$85 million"),
    ]


def test_attacks_keeps_its_score_on_news(attacks, corpus):
    gold = corpus("news-dev")
    predicted = list(fill_documents(attacks, [replace(item, events=None) for item in gold]))
    assert score_events(predicted, gold, "paper").prf()["f"] >= 0.45


@pytest.mark.parametrize(
    "text",
    [
        "Floods killed 14 people near Port Avery on Tuesday, and swept away two bridges.",
        "A coach overturned outside Brelling on Sunday, killing two tourists and injuring nine.",
        "Police said on Monday that they had foiled a plot to bomb the station in Harnby.",
    ],
)
def test_attacks_is_silent_on_disasters_accidents_and_foiled_plots(attacks, text):
    assert attacks(text)._.templates == []


def test_a_report_of_thirty_incidents_gives_about_thirty(attacks):
    towns = [start + end for start in ("Var", "Ost", "Bel", "Kor", "Tam") for end in ENDINGS]
    text = "\n".join(
        INCIDENTS[number % 3].format(town=town, number=number + 2)
        for number, town in enumerate(towns)
    )
    events = attacks(text)._.templates
    assert len({span.text for event in events for span in event["Place"]} & set(towns)) >= 27
    assert 27 <= len(events) <= 33
