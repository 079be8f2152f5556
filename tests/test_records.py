"""JSON Lines with events, Parquet, and the exports of annotation tools."""

import datetime
import json

import pytest

from spacy_gtt import InputError, InputWarning
from spacy_gtt.formats import json_values, reading
from spacy_gtt.formats.options import Wanted
from spacy_gtt.formats.reading import Reject
from spacy_gtt.pipeline.files import read_annotated, read_records, read_texts, write_documents
from spacy_gtt.templates import Document, Mention

from .files import DEALS, events_of, filled, saved
from .samples import DOCUMENTS, write_lines

TEXTS_ONLY = Wanted(template=False)
EMOJI = "😀😀 Bob Ltd bought a farm"


def read_one(tmp_path, *records, **options):
    [document] = read_annotated(write_lines(tmp_path / "a.jsonl", records), Wanted(**options))
    return document


@pytest.mark.parametrize("ending", [".jsonl", ".jsonl.gz", ".parquet"])
def test_events_and_doubt_survive(tmp_path, ending):
    for documents in (DOCUMENTS, DEALS):
        write_documents(documents, tmp_path / f"a{ending}")
        found = read_annotated(tmp_path / f"a{ending}")
        assert found == documents
        assert [item.doubt for item in found] == [item.doubt for item in documents]


def test_events_alone_give_the_template(tmp_path):
    events = [{"type": "sale", "template": {"R": ["x"]}}, {"template": {"R": ["x", "y"]}}]
    document = read_one(tmp_path, {"text": "x y", "templates": events})
    assert events_of(document) == [("sale", {"R": ["x"]}), (None, {"R": ["x", "y"]})]
    assert filled(document.template) == {"R": ["x", "y"]}
    with pytest.warns(InputWarning, match='lines 1 have a "template" that is not'):
        read_one(tmp_path, {"text": "x y", "templates": events, "template": {"R": ["x"]}})


def test_a_field_becomes_a_choice(tmp_path):
    event = {"template": {}, "outcome": "foiled"}
    record = {"text": "x", "templates": [event], "level": 3, "doubt": "none"}
    document = read_one(tmp_path, record, choices=("Outcome", "level"))
    assert (document.cats, document.meta) == ({"level": "3"}, {"doubt": "none"})
    assert (document.events[0].cats, document.events[0].meta) == ({"outcome": "foiled"}, {})


def test_partial_leaves_unnamed_roles_absent(tmp_path):
    records = [
        {"text": "x", "template": {"A": ["x"], "B": []}},
        {"text": "y", "template": {"C": []}},
    ]
    path = write_lines(tmp_path / "a.jsonl", records)
    for wanted, roles in [
        (Wanted(), ["ABC", "ABC"]),
        (Wanted(partial=True), ["AB", "C"]),
        (Wanted(partial=True, roles=("B", "D")), ["B", ""]),
    ]:
        assert ["".join(item.template) for item in read_annotated(path, wanted)] == roles


def test_nan_is_a_missing_value(tmp_path):
    path = saved(tmp_path, "a.jsonl", '{"text": "x", "a": NaN, "b": 1e999, "template": NaN}')
    write_documents(read_texts([path], TEXTS_ONLY), tmp_path / "b.jsonl")
    assert '"meta": {"a": null, "b": null}' in (tmp_path / "b.jsonl").read_text()


def test_a_line_past_the_limit_is_refused_alone(tmp_path, monkeypatch):
    for module in (reading, json_values):
        monkeypatch.setattr(module, "MAX_LINE", 50)
    path = write_lines(tmp_path / "a.jsonl", [{"text": text} for text in ("a" * 500, "b") * 2])
    found = list(read_records([path], TEXTS_ONLY))
    assert [item.text for item in found[1::2]] == ["b", "b"]
    assert [item.error[:29] for item in found[::2]] == ["A line may have 50 characters"] * 2


@pytest.mark.parametrize(
    ("content", "text"),
    [('{\n  "text": "Bob"\n}', "Bob"), ('\n[\n{"text": "Bob"}]', "Bob"), ("{\nBob\n", "{\nBob\n")],
)
def test_standard_input_is_json_if_it_begins_so(tmp_path, monkeypatch, content, text):
    with saved(tmp_path, "piped", content).open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        assert [item.text for item in read_texts([reading.STDIN], TEXTS_ONLY)] == [text]


def test_a_folder_with_links_and_a_name_that_is_not_utf8(tmp_path):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    saved(tmp_path / "elsewhere", "a.txt", "linked")
    saved(tmp_path / "in", "caf\udce9.txt", "odd")
    (tmp_path / "in" / "more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "in")
    write_documents(read_texts([tmp_path / "in"], TEXTS_ONLY), tmp_path / "a.jsonl")
    assert [(item.id, item.text) for item in read_annotated(tmp_path / "a.jsonl")] == [
        ("caf\\xe9.txt", "odd"),
        ("more/a.txt", "linked"),
    ]


def test_prodigy_teaches_only_what_was_accepted(tmp_path):
    spans = [{"start": 0, "end": 1, "label": "R"}, {"start": 2, "end": 3, "label": "R"}]
    spans[1]["answer"] = "reject"
    tasks = [{"text": "x y", "spans": spans}, {"text": "z", "answer": "ignore"}]
    with pytest.warns(InputWarning, match="lines 2 were rejected or ignored"):
        assert filled(read_one(tmp_path, *tasks).template) == {"R": ["x"]}


def test_offsets_in_utf16_units_are_suspected(tmp_path):
    with pytest.warns(InputWarning, match="cut words.*UTF-16"):
        read_one(tmp_path, {"text": EMOJI, "spans": [{"start": 5, "end": 12, "label": "B"}]})


@pytest.mark.parametrize(
    "spans",
    [
        {"label": [[5, 12, "B"]], "Comments": []},
        {
            "entities": [{"id": 1, "label": "B", "start_offset": 5, "end_offset": 12}],
            "relations": [],
        },
    ],
)
def test_doccano_counts_utf16_units(tmp_path, spans):
    document = read_one(tmp_path, {"id": 4, "text": EMOJI, "page": 2, **spans}, format="doccano")
    assert document == Document("4", EMOJI, {"B": ((Mention("Bob Ltd", 3, 10),),)}, {"page": 2})
    write_documents([document], tmp_path / "b.jsonl", "doccano")
    written = json.loads((tmp_path / "b.jsonl").read_bytes())
    assert written == {"id": "4", "text": EMOJI, "label": [[5, 12, "B"]], "page": 2}


def region(start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["B"]}
    return {"from_name": "label", "to_name": "text", "type": "labels", "value": value}


@pytest.mark.parametrize("offsets", [(3, 10), (5, 12)])
def test_label_studio_gives_only_finished_annotations(tmp_path, offsets):
    choice = {"from_name": "Outcome", "type": "choices", "value": {"choices": ["done"]}}
    relation = {"from_id": "a", "to_id": "b", "type": "relation"}
    done = {"result": [region(*offsets, "Bob Ltd"), choice, relation]}
    guess = {"result": [region(20, 24, "farm")]}
    tasks = [
        {"id": 1, "data": {"text": EMOJI}, "annotations": [done, guess | {"was_cancelled": True}]},
        {"id": 2, "data": {"text": EMOJI}, "annotations": [], "predictions": [guess]},
    ]
    path = saved(tmp_path, "export.json", json.dumps(tasks))
    with pytest.warns(InputWarning, match="not annotated yet"):
        [document] = read_annotated(path, Wanted(choices=("Outcome",)))
    assert document.template == {"B": ((Mention("Bob Ltd", 3, 10),),)}
    assert (document.id, document.cats) == ("1", {"Outcome": "done"})
    assert [item.id for item in read_texts([path], TEXTS_ONLY)] == ["1", "2"]


def test_label_studios_short_export(tmp_path):
    label = [region(3, 10, "Bob Ltd")["value"]]
    task = {"text": EMOJI, "id": 1, "label": label, "annotator": 1, "annotation_id": 9}
    assert read_one(tmp_path, task) == Document("1", EMOJI, {"B": ((Mention("Bob Ltd", 3, 10),),)})


def test_a_models_output_goes_to_label_studio_as_predictions(tmp_path):
    path = tmp_path / "tasks.json"
    with pytest.warns(InputWarning, match="holds spans but no events"):
        write_documents([DEALS[0], DOCUMENTS[1]], path, "label-studio")
    guessed, gold = json.loads(path.read_bytes())
    assert (list(guessed), list(gold)) == (["data", "predictions"], ["data", "annotations"])
    first = read_annotated(path)[0]
    assert (first.id, first.meta, first.template) == ("a", DEALS[0].meta, DEALS[0].template)


def test_parquet_from_elsewhere(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    write = pytest.importorskip("pyarrow.parquet").write_table
    columns = {"day": [datetime.date(2024, 5, 13)] * 2, "x": [float("nan"), 1.0]}
    write(pyarrow.table({"text": ["Zoë".encode(), b"\xff"], **columns}), tmp_path / "a.parquet")
    good, bad = read_records([tmp_path / "a.parquet"], TEXTS_ONLY)
    assert good == Document("1", "Zoë", meta={"day": "2024-05-13", "x": None})
    assert isinstance(bad, Reject) and "not UTF-8" in bad.error
    write(pyarrow.table({"text": ["x y"], "R": [["x", "y"]]}), tmp_path / "b.parquet")
    assert filled(read_annotated(tmp_path / "b.parquet")[0].template) == {"R": ["x", "y"]}


def test_a_format_can_be_named(tmp_path):
    path = saved(tmp_path, "export.dat", "text,R\nx,x\n")
    assert filled(read_annotated(path, Wanted(format="csv"))[0].template) == {"R": ["x"]}
    with pytest.raises(InputError, match=r"no format 'pdf'.*'doccano'"):
        read_annotated(path, Wanted(format="pdf"))
