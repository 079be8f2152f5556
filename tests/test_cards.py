"""What the review page is told about events and their verdicts."""

import cProfile
import pstats
from dataclasses import replace

import pytest

from spacy_gtt.display.cards import judged_cards, plain_cards
from spacy_gtt.display.contents import page_contents
from spacy_gtt.errors import InputWarning
from spacy_gtt.formats.records import parse_template
from spacy_gtt.templates import Document, Event


def event(type, **template):
    return Event(parse_template(template), type)


def document(*events, id="a"):
    return Document(id, "Acme bought a boat. Zeta bought a mill.").with_events(events)


def summary(cards):
    return [
        (card.kind, {filler.entity[0].text: filler.kind for filler in card.fillers})
        for card in cards
    ]


GOLD = document(
    event("sale", Buyer=["Acme"], Item=["boat"]), event("sale", Buyer=["Zeta"], Item=["mill"])
)


def test_events_are_judged_against_their_partners():
    ours = document(
        event("sale", Buyer=["Acme", "boat"], Item=["mill"], Price=["bought"]),
        event("fine", Buyer=["Bob"]),
    )
    gold = GOLD.with_events([GOLD.events[0], replace(GOLD.events[1], type="rent")])
    cards = judged_cards(ours, gold, "paper")
    kinds = ["right", "wrong role", "wrong event", "spurious", "missed"]
    assert (cards[0].kind, [filler.kind for filler in cards[0].fillers]) == ("matched", kinds)
    assert summary(cards[1:]) == [
        ("spurious", {"Bob": "spurious"}),
        ("missed", {"Zeta": "missed", "mill": "missed"}),
    ]


def test_without_events_on_one_side_the_merged_templates_are_judged():
    ours = document(event("sale", Buyer=["Acme"]), event("sale", Buyer=["Acme"], Item=["mill"]))
    missed = {"Zeta": "missed", "boat": "missed"}
    assert summary(judged_cards(ours, replace(GOLD, events=None), "paper")) == [
        (None, {"Acme": "right"}),
        (None, {"Acme": None, "mill": "right"}),
        ("missed", missed),
    ]
    assert summary(judged_cards(replace(ours, events=None), GOLD, "paper")) == [
        (None, {"Acme": "right", "mill": "right", **missed})
    ]


def test_a_filler_that_no_event_has_is_still_shown():
    ours = replace(GOLD, events=GOLD.events[:1])
    assert [list(fillers) for _, fillers in summary(plain_cards(ours))] == [
        ["Acme", "boat"],
        ["Zeta", "mill"],
    ]


def test_a_document_without_a_prediction_misses_its_events():
    with pytest.warns(InputWarning, match="no prediction"):
        contents = page_contents([GOLD], [GOLD, replace(GOLD, id="b")], "paper")
    kinds = [[event["kind"] for event in item["work"]["events"]] for item in contents["documents"]]
    assert kinds == [["matched", "matched"], ["missed", "missed"]]


@pytest.mark.parametrize("has_events", [False, True])
def test_ten_times_the_text_and_entities_take_about_ten_times_the_calls(has_events):
    def count_calls(n_words):
        words = [f"w{n}" for n in range(n_words)]

        def side(length):
            spans = (" ".join(words[n : n + length]) for n in range(0, n_words, 40))
            events = (event("sale", Item=[span]) for span in spans)
            whole = Document("a", " ".join(words)).with_events(events)
            return [whole if has_events else replace(whole, events=None)]

        profile = cProfile.Profile()
        profile.runcall(page_contents, side(1), side(2), "paper")
        return pstats.Stats(profile).total_calls

    assert count_calls(40_000) < 15 * count_calls(4_000)
