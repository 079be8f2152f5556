"""The options of `extract` and `convert`, with known results in the place of a model's."""

import io
import json
import signal
from dataclasses import replace

import pytest

from spacy_gtt.cli import extraction
from spacy_gtt.pipeline.files import read_annotated, write_documents
from spacy_gtt.schema import Schema

from .files import DEALS, events_of, rows_of, saved
from .samples import write_lines

SALES = Schema.parse(events={"sale": ["buyer", "price"], "fine": ["company"]})


@pytest.fixture
def choices(monkeypatch):
    """Answer with DEALS, and list the models that were asked for."""
    known, asked = {document.id: document for document in DEALS}, []
    monkeypatch.setattr(extraction, "open_pipeline", asked.append)
    monkeypatch.setattr(extraction, "fill_documents", lambda _, texts: (known[t.id] for t in texts))
    return asked


@pytest.fixture
def news(tmp_path, choices):
    return write_lines(tmp_path / "news.jsonl", [{"id": d.id, "text": d.text} for d in DEALS])


def test_the_schema_reaches_the_model(gtt, news, choices, tmp_path):
    as_yaml = "events:\n  sale: [buyer, price]\n  fine:\n    - company\n"
    for options, schema in [
        (["--model", "attacks.v1"], None),
        (["--roles", "buyer, price"], Schema.parse(["buyer", "price"])),
        (["--event", "sale: buyer,price", "--event", "fine:company"], SALES),
        (["--schema", saved(tmp_path, "s.yaml", as_yaml)], SALES),
        (
            ["--schema", saved(tmp_path, "s.json", '{"roles": {"P": "paid"}}')],
            Schema({"P": "paid"}),
        ),
    ]:
        assert gtt("extract", news, *options).status == 0
        assert choices.pop().schema == schema


def test_a_bad_schema_names_the_remedy(gtt, news, tmp_path):
    for options, message in [
        (["--roles", " , "], "names no role"),
        (["--roles", "a,a"], "stands twice"),
        (["--event", "buyer, price"], "a type and its roles"),
        (["--event", "a: b", "--event", "a: c"], "given twice"),
        (["--schema", tmp_path / "gone.json"], "does not exist"),
        (["--schema", tmp_path / "gone.json", "--roles", "a"], "Leave out --roles"),
        (["--schema", saved(tmp_path, "a.json", '{"sale": ["a"]}')], "this one has 'sale'"),
        (["--schema", saved(tmp_path, "b.json", '{"roles": [')], "b.json: not valid JSON"),
        (["--schema", saved(tmp_path, "c.yml", "roles: [a")], "c.yml: Invalid YAML"),
        (["--schema", saved(tmp_path, "d.yml", "roles: &a [*a]")], "d.yml: "),
    ]:
        result = gtt("extract", news, *options)
        assert (result.status, result.out) == (1, "")
        assert message in result.err


def test_scores_are_added_to_a_table_on_request(gtt, news, tmp_path):
    gtt("extract", news, "--output", tmp_path / "a.csv")
    gtt("extract", news, "--output", tmp_path / "b.csv", "--scores")
    plain, scored = rows_of(tmp_path / "a.csv")[1], rows_of(tmp_path / "b.csv")[1]
    assert scored == plain | {"score": "0.25", "Buyer.score": "0.9", "Item.score": "0.25"}
    assert len(scored) == len(plain) + 3


def test_min_score_drops_fillers_and_the_events_left_empty(gtt, news, tmp_path):
    output = tmp_path / "out.jsonl"
    gtt("extract", news, "--output", output, "--min-score", 0.8)
    first = read_annotated(output)[0]
    assert events_of(first) == [
        ("sale", {"Buyer": ["Zoë"], "Item": ["boat"]}),
        ("lease", {"Buyer": ["Bob"]}),
    ]
    assert len(first.template["Item"]) == 1
    gtt("extract", news, "--output", output, "--min-score", 0.95)
    assert [item.events for item in read_annotated(output)] == [()] * 4


def test_least_sure_keeps_the_most_doubtful(gtt, news):
    lines = gtt("extract", news, "--least-sure", 2).out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["c", "a"]


def test_skip_bad_sets_records_aside(gtt, news, tmp_path):
    lines = news.read_bytes().splitlines(keepends=True)
    long = json.dumps({"text": "a" * 1_000_001}).encode()
    news.write_bytes(b"".join([*lines[:2], b"{oops\n", b"\xff\n", *lines[2:], long]))
    output = tmp_path / "out.jsonl"
    refused = gtt("extract", news, "--output", output).err
    assert all(part in refused for part in ("line 3", "--skip-bad", "out.jsonl.rejects.jsonl"))
    assert list(tmp_path.iterdir()) == [news]

    assert "3 of 7 records" in gtt("extract", news, "--output", output, "--skip-bad").err
    assert read_annotated(output) == DEALS
    rejects = [*map(json.loads, (tmp_path / "out.jsonl.rejects.jsonl").read_text().splitlines())]
    assert [item["at"] for item in rejects] == [f"{news}, line {n}" for n in (3, 4, 7)]
    assert [item["record"] for item in rejects[:2]] == ["{oops", "\\xff"]

    result = gtt("extract", news, "--output", output, "--skip-bad", "--text-column", "body")
    assert (result.status, read_annotated(output)) == (1, DEALS)


def test_a_terminated_command_leaves_no_draft(gtt, news, tmp_path, monkeypatch):
    def terminated(_, texts):
        yield DEALS[0]
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(extraction, "fill_documents", terminated)
    assert gtt("extract", news, "--output", tmp_path / "out.jsonl").status == 143
    assert list(tmp_path.iterdir()) == [news]


def test_format_goes_to_the_file_that_it_describes(gtt, news, tmp_path):
    assert gtt("extract", news, "--format", "tsv").out.startswith('\ufeff"id"\t"event"')
    table = saved(tmp_path, "table.txt", "id\ttext\nb\tIt was a quiet day.\n")
    assert json.loads(gtt("extract", table, "--format", "tsv").out)["id"] == "b"
    for name, ending in [("doccano", ".jsonl"), ("label-studio", ".json")]:
        export, back = tmp_path / f"{name}{ending}", tmp_path / "back.jsonl"
        assert gtt("extract", news, "--output", export, "--format", name).status == 0
        assert '"template"' not in export.read_text("utf-8")
        assert gtt("convert", export, back, "--format", name).status == 0
        assert (
            json.loads(back.read_text("utf-8").splitlines()[0])["template"]["Item"][0]["end"] == 19
        )
    refused = gtt("convert", back, tmp_path / "a.csv", "--format", "doccano")
    assert "Let it end in .jsonl" in refused.err


def test_convert_counts_what_it_writes(gtt, tmp_path):
    table = saved(tmp_path, "a.csv", "text,Killed\nIn 2020 it killed 26,26\nOn 13 June,3\n")
    result = gtt("convert", table, tmp_path / "a.spacy", "--roles", "Killed")
    assert result.out.endswith("2 documents, 1 entities\n")
    assert result.err.count("left out: '3'") == 1


def test_any_letter_is_printed_whatever_the_code_page(gtt, tmp_path, monkeypatch):
    stdout = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", stdout)
    write_documents([replace(DEALS[0], id="买")], tmp_path / "a.jsonl")
    assert gtt("convert", tmp_path / "a.jsonl", tmp_path / "买.csv").status == 0
    assert "买.csv: 1 documents" in stdout.buffer.getvalue().decode()
