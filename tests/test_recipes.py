"""How the recipes of the ready models vary their records."""

from random import Random

from recipes.corpora import Record
from recipes.lessons import ask
from recipes.stories import digest, recase, shorten
from spacy_gtt.templates import Document, Event, Mention

from .samples import EVENT_DOCUMENTS, ROLES, events_of, strings

TWO, SHARED, _ = EVENT_DOCUMENTS


def test_a_shortened_report_keeps_the_events_that_it_still_tells():
    short = shorten(TWO, 5)
    assert (short.text, events_of(short)) == ("Acme bought a boat for ten.", events_of(TWO)[:1])
    assert strings(short.template)["Buyer"] == ["Acme"]
    assert shorten(TWO, 30) == TWO


def test_a_digest_has_every_event_at_its_new_offsets():
    joined = digest([TWO, SHARED], "\n\n")
    assert events_of(joined) == events_of(TWO) + events_of(SHARED)
    mentions = [m for e in joined.events for own in e.template.values() for [m] in own]
    assert all(joined.text[m.start : m.end] == m.text for m in mentions)


def test_recasing_gives_capitals_to_sentences_and_names():
    roles = {"PerpOrg": ((Mention("army of the north"),),), "Victim": (), "Place": ()}
    document = Document("", "they came. the army of the north left.").with_events([Event(roles)])
    assert recase(document).text == "They came. The Army of the North left."


def test_a_lesson_asks_for_events_or_for_a_template_in_the_records_wordings():
    wordings = {role: [f"the {role.lower()}"] for role in ROLES}
    types = {"sale": ["purchase"], "gift": ["present"]}
    record, random = Record(SHARED, wordings, types, dict.fromkeys(types, ROLES)), Random(0)
    drawn = [ask(record, random) for _ in range(20)]
    assert {frozenset(schema.events) for _, schema in drawn} == {
        frozenset(),
        frozenset({"purchase", "present"}),
    }
    for document, schema in drawn:
        assert sorted(map(str.lower, schema.roles.values())) == [
            "the buyer",
            "the item",
            "the price",
        ]
        assert not schema.events or [e.type for e in document.events] == ["present", "purchase"]
