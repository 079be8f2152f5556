import io
import json
import tarfile

import pytest

from recipes.corpora import attacks, forms, read_corpus
from recipes.corpora.__main__ import main
from recipes.corpora.articles import read_articles
from spacy_gtt.errors import InputError

TOKENS = ["Ada", "Orr", "(", "41", ")", "sold", "Elport", "to", "Fenwick", "."]
TEXT = "Ada Orr (41) sold Elport to Fenwick."


@pytest.fixture
def write(tmp_path):
    """Write a source file, with a line for each value."""

    def write(name, *values):
        path = tmp_path / "sources" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{v if isinstance(v, str) else json.dumps(v)}\n" for v in values))

    return write


@pytest.fixture
def read(tmp_path):
    """Read a corpus, and check what holds for all of them."""

    def read(name):
        records = read_corpus(name, tmp_path)
        assert records == read_corpus(name, tmp_path)
        for record in records:
            document = record.document
            assert list(document.template) == list(record.wordings)
            for mention in (m for role in document.template.values() for e in role for m in e):
                if mention.start is None:
                    assert name.endswith(("-dev", "-test"))
                else:
                    assert document.text[mention.start : mention.end] == mention.text
        return records

    return read


def strings(template):
    return {role: [[m.text for m in e] for e in found] for role, found in template.items() if found}


def asked(record):
    """Map the plain wording of each filled role to its strings."""
    return {record.wordings[r][0]: found for r, found in strings(record.document.template).items()}


def famus_source(text):
    prompt = f"<event_type> Sale </event_type> <source_document> {text} </source_document>"
    roles = json.dumps({"Agent": ["ada orr"], "Goods": ["Norway"]})
    return {"instance_id": "s", "llm_prompt": [{"content": prompt}], "gold_roles": roles}


def phee_sentence(id, type):
    treatment = {"Drug": {"text": [["zorbex"], ["split", "name"]]}}
    event = {"event_type": type, "Treatment": treatment, "Effect": {"text": [["a cough"]]}}
    return {"id": id, "context": "A rash after zorbex.", "annotations": [{"events": [event]}]}


@pytest.mark.parametrize("rebuilt", [False, True])
def test_squad_in_either_layout(write, read, rebuilt):
    answered = {"question": "Who was the buyer?", "answers": [{"text": "Fenwick"}] * 2}
    unanswerable = {"question": "How many staff left?", "answers": []}
    sale, rain = {"context": TEXT, "qas": [answered]}, {"context": "Rain.", "qas": [unanswerable]}
    for name, paragraph in (("train-v1.1", sale), ("dev-v2.0", rain)):
        if rebuilt:
            write(f"squad/{name.replace('-', '_')}.rebuilt.jsonl", {"title": "T", **paragraph})
        else:
            write(f"squad/{name}.json", {"data": [{"title": "T", "paragraphs": [paragraph]}]})
    first, second = read("squad")
    assert asked(first) == {"Who was the buyer?": [["Fenwick"]]}
    assert list(first.wordings.values()) == [["Who was the buyer?", "Who buyer", *["buyer"] * 3]]
    assert [ways[-1] for ways in second.wordings.values()] == ["number of staff left", "buyer"]
    assert (asked(second), second.document.events) == ({}, None)


def test_redocred_asks_for_kinds_and_for_facts(write, read):
    places = [("Ada Orr", "PER", 0, [0, 2]), ("Elport", "ORG", 1, [1, 2]), ("F", "ORG", 1, [3, 4])]
    article = {
        "sents": [TOKENS[:5], TOKENS[5:]],
        "vertexSet": [[{"name": n, "type": t, "sent_id": s, "pos": p}] for n, t, s, p in places],
        "labels": [{"h": 0, "r": "P1", "t": 1}, {"h": 1, "r": "P2", "t": 2}],
    }
    write("fewrel/data/pid2name.json", {"P1": ["employer", "firm"], "P2": ["owner", "holder"]})
    write("redocred/data/dev_revised.json", [article])
    write("redocred/data/test_revised.json", [])
    assert list(map(asked, read("redocred"))) == [
        {"person": [["Ada Orr"]], "organization": [["Elport"], ["Fenwick"]]},
        *[{"employer": [["Elport"]]}] * 2,
        {"owner of Elport": [["Fenwick"]]},
    ]


def test_crossner_makes_equal_strings_one_entity(write, read):
    rows = (
        "Ada\tB-person\nlikes\tO\nFen\tB-programlang\nfen\tB-programlang\nOrr\tB-band\nDuo\tI-band"
    )
    for domain in ("ai", "literature", "music", "politics", "science"):
        for split in ("train", "dev", "test"):
            write(f"crossner/ner_data/{domain}/{split}.txt", rows, "")
    expected = {"programming language": [["Fen", "fen"]], "band": [["Orr Duo"]]}
    assert list(map(asked, read("crossner"))) == [expected] * 15


@pytest.mark.parametrize("train", ["train", "train.rebuilt"])
def test_geneva_gives_a_template_and_events(write, read, train):
    sentence = {
        "tokens": TOKENS,
        "entity_mentions": [{"id": "a", "start": 6, "end": 7}, {"id": "b", "start": 8, "end": 9}],
        "event_mentions": [
            {"event_type": "Commerce_sell", "arguments": [{"entity_id": id, "role": "Goods"}]}
            for id in "ab"
        ],
    }
    ontology = {"Commerce_sell": {"arguments": {"Goods": {"arg_desc": "What is sold. More."}}}}
    write("geneva/meta_data/event_ontology.json", ontology)
    write(f"geneva/data/{train}.json", sentence)
    write("geneva/data/val.json")
    write("geneva/data/test.json")
    flat, typed = read("geneva")
    assert asked(flat) == {"goods of commerce sell": [["Elport"], ["Fenwick"]]}
    assert flat.wordings["Commerce_sell.Goods"][2:] == ["goods: what is sold", *["goods"] * 3]
    assert [(event.type, strings(event.template)) for event in typed.document.events] == [
        ("Commerce_sell", {"Goods": [[name]]}) for name in ("Elport", "Fenwick")
    ]
    assert typed.types == {"Commerce_sell": ["commerce sell"]}
    assert typed.roles_of == {"Commerce_sell": ["Goods"]}


def test_famus_places_what_it_can_and_drops_the_rest(write, read):
    template = {"incident_type": "Sale", "template-spans": [], "Goods": [[["Elport", 18]]]}
    report = {"docid": "r", "doctext": f"<event> sold </event> {TEXT}", "templates": [template]}
    write("famus/report_dev.jsonl", report)
    write("famus/report_test.jsonl")
    write("famus/data/prompts/source/dev.json", famus_source(TEXT))
    report, source = read("famus")
    assert (report.document.text, asked(report)) == (TEXT, {"goods of sale": [["Elport"]]})
    assert asked(source) == {"agent of sale": [["Ada Orr"]]}
    assert "goods" in source.wordings["Goods"] and "agent" not in source.wordings["Agent"]


def test_gvdb_takes_only_names_and_ages_to_be_absent(write, read):
    spans = [[0, 2, "VIC-NAME", "x"], [6, 7, "DAT-CITY", "x"], [9, 99, "CIR-WEAPON", "x"]]
    write("gvdb/data/gvdb/splits/dev.json", {"doc_key": "1", "full_text": [TOKENS], "spans": spans})
    write("gvdb/data/gvdb/splits/test.json")
    [record] = read("gvdb")
    assert record.document.text == TEXT
    assert asked(record) == {"victim name": [["Ada Orr"]], "city": [["Elport"]]}
    assert list(record.wordings) == ["VIC-NAME", "VIC-AGE", "SHO-NAME", "SHO-AGE", "DAT-CITY"]


def test_sgd_joins_the_strings_of_one_value(write, read):
    def turn(city, value):
        actions = [{"slot": "to_city", "values": [city], "canonical_values": [value]}]
        return {"utterance": f"To {city}.", "frames": [{"service": "Bus", "actions": actions}]}

    slots = [
        {"name": "to_city", "description": "Where to", "is_categorical": False},
        {"name": "seats", "description": "How many", "is_categorical": True},
    ]
    for split in ("train", "dev", "test"):
        write(f"sgd/{split}/schema.json", [{"service_name": "Bus", "slots": slots}])
    turns = [turn("EP", "Elport"), turn("Elport", "Elport"), turn("Fenwick", "Fenwick")]
    write("sgd/dev/dialogues_001.json", [{"dialogue_id": "1", "turns": turns}])
    [record] = read("sgd")
    assert list(record.wordings) == ["to_city"]
    assert asked(record) == {"to city": [["EP", "Elport"], ["Fenwick"]]}


def test_gold_that_the_text_lacks_is_kept_for_scoring_only(write, read):
    for split in ("train", "test"):
        sentences = phee_sentence("1", "Adverse_event"), phee_sentence("2", "Other_event")
        write(f"phee/data/json/{split}.json", *sentences)
    [train], [test] = read("phee-train"), read("phee-test")
    assert asked(train) == {"drug": [["zorbex"]]}
    assert asked(test) == {"drug": [["zorbex"]], "adverse effect": [["a cough"]]}


@pytest.fixture
def articles(write, tmp_path, monkeypatch):
    """Write an article of each source, and read our labels from the same folder."""
    write("wikievents/train_gttformat.json", {"a": {"doctext": '" It \' s 1 , 200 , " said Orr .'}})
    write("wikievents/dev.jsonl", {"doc_id": "b", "sentences": [[[], "A bomb."], [[], "In Fen."]]})
    write("wikievents/test.jsonl")
    write("gvdb/data/gvdb/splits/test.json", {"doc_key": "c", "full_text": [TOKENS]})
    write("famus/data/prompts/source/dev.json", famus_source("It rained here . " * 200))
    for module in (attacks, forms):
        monkeypatch.setattr(module, "DATA", tmp_path / "sources")


def test_articles_are_untokenized_and_cut_at_a_sentence(articles, tmp_path):
    found = read_articles(tmp_path, {"wikievents/a", "famus/s"})
    assert {id: article.text for id, article in found.items()} == {
        "wikievents/a": '"It\'s 1,200," said Orr.',
        "famus/s": " ".join(["It rained here."] * 133),
    }


def test_news_joins_labels_to_articles(articles, write, read):
    bombing = {"type": "bombing", "Weapon": [["bomb"]], "Place": [["Fen"]]}
    labels = {"id": "wikievents/b", "events": [bombing]}, {"id": "gvdb/c", "events": []}
    write("news-labels.jsonl", *labels)
    [train], [dev] = read("news-train"), read("news-dev")
    assert (train.document.text, train.document.events) == (TEXT, ())
    assert asked(dev) == {"weapon": [["bomb"]], "place": [["Fen"]]}
    assert [event.type for event in dev.document.events] == ["bombing"]


def test_only_invented_forms_are_held_out(articles, write, read):
    sales = [
        {"type": "sale", "seller": [["Ada Orr", "Orr"]], "item": [x]} for x in ("Elport", "41")
    ]
    labels = {"schema": {"sale": ["seller", "item", "price"]}, "events": sales}
    write("forms.jsonl", *[{"text": TEXT, **labels}] * 10, {"id": "gvdb/c", **labels})
    [held_out], rest = read("forms-held-out"), read("forms")
    assert [r.document.id for r in (held_out, *rest)] == [f"forms/{n}" for n in range(11)]
    assert asked(rest[-1]) == {"seller": [["Ada Orr", "Orr"]], "item": [["Elport"], ["41"]]}
    assert (len(held_out.document.events), held_out.types["sale"][-1]) == (2, "record")


def test_our_held_out_forms_quote_their_texts(read):
    assert len(read("forms-held-out")) == 84


def test_muc_derives_casualties_place_and_date(tmp_path, read):
    report = (
        "TST1-MUC3-0001\n\nFEN, 4 JAN 90 (AP) -- [TEXT] A BOMB KILLED TWO GUARDS AND MAYOR\n"
        "ADA ORR YESTERDAY IN ELPORT, NORLAND. SOME CLERKS WERE HURT.\n"
    )
    slots = dict.fromkeys(range(25), "-") | {
        0: "TST1-MUC3-0001",
        2: "03 JAN 90",
        3: "NORLAND: ELPORT (CITY): OLD QUAY (NEIGHBORHOOD)",
        4: "ATTACK / BOMBING",
        6: '"BOMB"',
        18: '"ADA ORR"',
        19: '"MAYOR": "ADA ORR"\n  "GUARDS"\n  "CLERKS"',
        23: 'DEATH: "ADA ORR"\n  DEATH: "GUARDS"\n  INJURY: "CLERKS"',
    }
    key = "".join(f"{number}. SLOT    {value}\n" for number, value in slots.items())
    (tmp_path / "muc4").mkdir()
    with tarfile.open(tmp_path / "muc4/muc34.tar.gz", "w:gz") as archive:
        for name, content in (("tst1-muc3", report), ("key-tst1", key * 2)):
            member = tarfile.TarInfo(f"muc/CORPORA/tst1/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    [record] = read("muc-dev")
    assert [event.type for event in record.document.events] == ["bombing"]
    assert asked(record) == {
        "victim name": [["ada orr"]],
        "weapon": [["bomb"]],
        "people killed": [["two guards"]],
        "people injured": [["clerks"]],
        "place": [["elport"]],
        "date": [["yesterday"]],
    }
    assert read("muc-train") == []


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("phee", "phee-train"), ("gvdb", "run fetch-sources$"), ("muc-dev", "run fetch$")],
)
def test_a_corpus_that_cannot_be_read_names_the_remedy(read, name, remedy):
    with pytest.raises(InputError, match=remedy):
        read(name)


def test_the_command_writes_json_lines_but_not_over_a_source(articles, write, tmp_path):
    write("news-labels.jsonl", {"id": "gvdb/c", "events": [{"type": "arson", "Place": ["Elport"]}]})
    main(["news-train", str(tmp_path / "out.jsonl"), "--assets", str(tmp_path)])
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert (record["text"], record["meta"]["wordings"]["PerpInd"]) == (TEXT, "attacker")
    [event] = record["templates"]
    assert event["type"] == "arson" and event["template"]["Place"] == record["template"]["Place"]
    source = tmp_path / "sources/wikievents/test.jsonl"
    with pytest.raises(SystemExit):
        main(["news-train", str(source), "--assets", str(tmp_path)])
    assert source.read_text() == ""
