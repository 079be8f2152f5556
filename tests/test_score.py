import json
import os
import stat
from dataclasses import replace

import pytest

from spacy_gtt.display.tables import calibration_table, count_table, table
from spacy_gtt.pipeline.files import write_documents
from spacy_gtt.templates import Document, Event

from .samples import write_lines


def record(id, *events):
    templates = [{"type": type, "template": {"Buyer": [buyer]}} for type, buyer in events]
    return {"id": id, "templates": templates}


GOLD = [record("a", ("sale", "Ann"), ("gift", "Bob")), record("b", ("sale", "Cy")), record("c")]


@pytest.fixture
def gold(tmp_path):
    return write_lines(tmp_path / "events.jsonl", GOLD)


@pytest.fixture
def swapped(tmp_path):
    records = [record("a", ("sale", "Bob"), ("gift", "Ann")), *GOLD[1:]]
    return write_lines(tmp_path / "swapped.jsonl", records)


def rows(output, name):
    return [line.split() for line in output.splitlines() if line.startswith(name)]


def test_events_get_a_second_table(gtt, swapped, gold):
    output = gtt("score", swapped, gold).out
    merged, events = rows(output, "micro")
    assert (merged[5], events[5], events[-4:]) == ("100.00", "66.67", ["4", "6", "6", "4"])
    assert rows(output, "(type)")[0][5] == "100.00"
    assert rows(output, "more than one") == [["more", "than", "one", "1", *["50.00"] * 3]]


def test_choices_of_documents_are_scored_where_gold_has_them(gtt, tmp_path):
    def write(name, values):
        cats = [{"Outcome": value} if value else {} for value in values]
        records = [{"id": i, "template": {"Buyer": []}, "cats": c} for i, c in enumerate(cats)]
        return write_lines(tmp_path / name, records)

    gold = write("gold.jsonl", ["done", "done", "done", "foiled", None])
    found = write("found.jsonl", ["Done", "foiled", None, "foiled", "foiled"])
    assert rows(gtt("score", found, gold).out, "Outcome") == [["Outcome", "4", "50.00", "75.00"]]
    assert json.loads(gtt("score", found, gold, "--json").out)["choices"] == {"Outcome": 0.5}
    assert "choices" not in gtt("score", write("none.jsonl", [None] * 5), gold, "--json").out


@pytest.mark.parametrize("name", ["found.jsonl", "found.csv"])
def test_an_answer_that_came_with_the_input_is_not_taken_for_the_models(gtt, tmp_path, name):
    texts = [Document(id, f"{id} paid", {"Buyer": ()}, {"Outcome": "done"}) for id in "ab"]
    write_documents(texts, tmp_path / "gold.jsonl")
    write_documents([replace(texts[0], cats={"Outcome": "foiled"}), texts[1]], tmp_path / name)
    options = "--choice", "Outcome", "--roles", "Buyer", "--json"
    result = gtt("score", tmp_path / name, tmp_path / "gold.jsonl", *options)
    assert json.loads(result.out)["choices"] == {"Outcome": 0}


def test_choices_of_events_are_scored_between_partners(gtt, tmp_path):
    def write(name, **outcomes):
        events = [{"template": {"Buyer": [b]}, "cats": {"Outcome": o}} for b, o in outcomes.items()]
        return write_lines(tmp_path / name, [{"id": "a", "templates": events}])

    gold = write("gold.jsonl", Ann="done", Bob="foiled", Cy="done")
    found = write("found.jsonl", Bob="foiled", Ann="done", Di="foiled")
    assert rows(gtt("score", found, gold).out, "Outcome") == [["Outcome", "2", "100.00", "50.00"]]


def test_events_in_json_and_against_another_system(gtt, swapped, gold):
    result = json.loads(gtt("score", gold, gold, "--against", swapped, "--json").out)
    perfect = {"p": 1, "r": 1, "f": 1}
    assert (result["p_value"], result["events"].pop("p_value")) == (1, 0)
    assert result["events"] == {
        "micro": perfect,
        "roles": {"Buyer": perfect},
        "type": perfect,
        "several": perfect | {"documents": 1},
    }


def test_gold_events_from_a_table(gtt, swapped, tmp_path):
    (gold := tmp_path / "gold.csv").write_text(
        "id,text,Kind,Buyer\na,Ann and Bob,sale,Ann\na,Ann and Bob,gift,Bob\nb,Cy,sale,Cy\n"
    )
    typed = json.loads(gtt("score", swapped, gold, "--type-column", "Kind", "--json").out)
    untyped = gtt("score", swapped, gold, "--row-per-event", "--roles", "Buyer", "--json").out
    assert typed["events"]["micro"]["f"] == 2 / 3
    assert json.loads(untyped)["events"]["micro"]["f"] == 1


def test_gold_in_another_tools_format(gtt, tmp_path):
    gold = write_lines(tmp_path / "g.jsonl", [{"id": 1, "text": "Ann", "label": [[0, 3, "Buyer"]]}])
    predicted = write_lines(tmp_path / "p.jsonl", [record("1", ("sale", "Ann"))])
    result = gtt("score", predicted, gold, "--format", "doccano", "--json")
    assert json.loads(result.out)["micro"]["f"] == 1


def test_a_document_without_a_prediction_finds_no_event(gtt, gold, tmp_path):
    predicted = write_lines(tmp_path / "p.jsonl", GOLD[1:])
    result = json.loads(gtt("score", predicted, gold, "--json").out)
    assert result["events"]["micro"]["r"] == 1 / 3


def test_templates_alone_get_no_score_for_events(gtt, gold, tmp_path):
    predicted = write_lines(tmp_path / "p.jsonl", [{"id": "a", "template": {"Buyer": ["Ann"]}}])
    assert "events" not in json.loads(gtt("score", predicted, gold, "--json").out)


def test_a_role_without_gold_has_no_score(gtt, tmp_path):
    gold = write_lines(tmp_path / "g.jsonl", [{"template": {"Buyer": ["Ann"], "Price": []}}])
    assert rows(gtt("score", gold, gold).out, "Price") == [["Price", *["n/a"] * 3, *"000"]]


@pytest.mark.parametrize("match", ["strict", "paper"])
def test_strings_that_look_the_same_match(gtt, tmp_path, match):
    names = ["Café O'Neil Nordbank", "Cafe\u0301 O\u2019Neil Nord\u00adbank"]
    files = [
        write_lines(tmp_path / f"{i}.jsonl", [{"text": name, "template": {"Buyer": [name]}}])
        for i, name in enumerate(names)
    ]
    result = gtt("score", *files, "--match", match, "--json")
    assert (json.loads(result.out)["micro"]["f"], result.err) == (1, "")


@pytest.mark.parametrize("name", ["scores.json", "scores.txt"])
def test_scores_replace_earlier_scores(gtt, swapped, gold, tmp_path, name):
    for predicted in (swapped, gold):
        assert gtt("score", predicted, gold, "--output", tmp_path / name).status == 0
    assert json.loads((tmp_path / name).read_text())["events"]["micro"]["f"] == 1


def test_scores_replace_no_other_file(gtt, swapped, gold, tmp_path):
    (tmp_path / "deals.csv").write_text("id,text\n")
    for path in (gold, swapped, tmp_path / "deals.csv"):
        before = path.read_bytes()
        assert gtt("score", gold, gold, "--output", path).status == 1
        assert path.read_bytes() == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_scores_replace_no_pipe(gtt, gold, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.json")
    assert gtt("score", gold, gold, "--output", pipe).status == 1
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_events_are_counted_by_type():
    sale = Event({}, "sale")
    documents = [Document("a", events=(sale, sale, Event({}))), Document("b", events=(sale,))]
    assert [line.split() for line in count_table(documents).splitlines()[-2:]] == [
        ["sale", "2", "3"],
        ["(untyped)", "1", "1"],
    ]


def test_calibration_is_in_per_cent():
    shown = calibration_table("gtt_score", "spans", [(0.8, True), (1.0, False)])
    assert shown.splitlines()[1].split() == ["80-100%", "2", "90.00", "50.00"]


def test_wide_characters_keep_columns_straight():
    assert table(["role", "n"], [["买方", 10]]) == "role   n\n买方  10"
