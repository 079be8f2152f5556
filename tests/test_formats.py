import csv
import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_gtt import InputError, InputWarning
from spacy_gtt.formats.cells import from_cell, split_entities, to_cell
from spacy_gtt.formats.options import Wanted
from spacy_gtt.pipeline.files import read_annotated, read_texts, write_documents
from spacy_gtt.templates import Document, Mention

from .samples import DOCUMENTS, RECORDS, strings, write_lines

TEXTS_ONLY = Wanted(template=False)
TABLE = 'id,text,Buyer,Price\n1,"Zoë paid $1,200.",Zoë,"$1,200"\n2,Nothing.,,\n'
FROM_TABLE = [
    ("1", "Zoë paid $1,200.", {"Buyer": ["Zoë"], "Price": ["$1,200"]}),
    ("2", "Nothing.", {"Buyer": [], "Price": []}),
]


def saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return tmp_path / name


def summary(documents):
    return [(item.id, item.text, strings(item.template)) for item in documents]


@pytest.mark.parametrize("ending", [".jsonl", ".spacy"])
def test_round_trip_keeps_everything(tmp_path, ending):
    odd = Document("x", "a)--b", {"Buyer": ((Mention("b", 4, 5, 0.5),),)}, {"url": "u"})
    for documents in (DOCUMENTS, [odd]):
        write_documents(documents, tmp_path / f"out{ending}")
        assert read_annotated(tmp_path / f"out{ending}") == documents


@pytest.mark.parametrize("ending", [".csv", ".tsv"])
def test_a_table_keeps_every_string(tmp_path, ending):
    write_documents(DOCUMENTS, tmp_path / f"out{ending}")
    documents = read_annotated(tmp_path / f"out{ending}")
    assert summary(documents) == summary(DOCUMENTS)
    assert documents[0].template["Buyer"] == ((Mention("Acme Corp"), Mention("Acme")),)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS),
        "\n" + json.dumps(RECORDS, indent=2),
    ],
)
def test_json_as_people_save_it(tmp_path, content):
    assert summary(read_annotated(saved(tmp_path, "A.JSON", content))) == summary(DOCUMENTS)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        "Deals of 2024,,,\n\n" + TABLE + "\n,,,\n",
        "sep=;\nID ; Text;Buyer;Price;\n1;Zoë paid $1,200.;Zoë;$1,200;\n2;Nothing.;-\n",
        'text\tBuyer\tPrice\nZoë paid $1,200.\tZoë\t$1,200\nNothing.\t\t""',
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert summary(read_annotated(saved(tmp_path, "A.CSV", content))) == FROM_TABLE


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Ann; Bob | Cy\nDee", [["Ann"], ["Bob"], ["Cy"], ["Dee"]]),
        ("Ann, Bob", [["Ann"], ["Bob"]]),
        ("Lee, Inc; Ann / she", [["Lee, Inc"], ["Ann", "she"]]),
        ("x; y", [["x; y"]]),
    ],
)
def test_a_cell_with_several_entities(cell, expected):
    entities = split_entities(cell, "Ann and Bob met Lee, Inc at x; y.")
    assert [[mention.text for mention in entity] for entity in entities] == expected


def test_rows_that_share_an_id_and_a_text_are_merged(tmp_path):
    path = saved(tmp_path, "a.csv", "key,body,Who,url\nk,Ann met Bob,Ann,u\nk,Ann met Bob,Bob,u\n")
    with pytest.warns(InputWarning, match="2 rows were merged into 1"):
        [merged] = read_annotated(path, Wanted(text_column="body", id_column="key", roles=("who",)))
    assert (strings(merged.template), merged.meta) == ({"Who": ["Ann", "Bob"]}, {"url": "u"})


def test_equal_texts_with_different_ids_stay_apart(tmp_path):
    path = saved(tmp_path, "a.csv", "id,text,Who\n1,Ann,Ann\n2,Ann,Ann\n")
    assert [item.id for item in read_annotated(path)] == ["1", "2"]


def test_guessing_the_role_columns_is_announced(tmp_path):
    path = saved(tmp_path, "a.csv", "text,url,Who\nAnn left,example.org,Ann\n")
    with pytest.warns(InputWarning, match="roles are 'Who', and not 'url'"):
        assert list(read_annotated(path)[0].template) == ["Who"]


def test_research_format_trusts_strings_over_offsets(tmp_path):
    events = [{"incident_type": "x", "R": [[["b", 2]]]}, {"R": [[["b", 2]], [["c", 0]]]}]
    path = write_lines(
        tmp_path / "a.json", [{"docid": "d", "doctext": "a b c", "templates": events}]
    )
    with pytest.warns(InputWarning, match="1 offsets disagree"):
        [document] = read_annotated(path)
    assert document.template == {"R": ((Mention("b", 2, 3),), (Mention("c"),))}


def test_offsets_may_be_written_with_a_point(tmp_path):
    record = {"text": "a b", "spans": [{"start": 2.0, "end": 3.0, "label": "R"}]}
    [document] = read_annotated(write_lines(tmp_path / "a.jsonl", [record]))
    assert document.template == {"R": ((Mention("b", 2, 3),),)}


def test_equal_strings_among_plain_spans_are_one_entity(tmp_path):
    spans = [{"start": start, "end": start + 3, "label": "Who"} for start in (0, 4, 8)]
    record = {"text": "Ann Bob ann", "spans": spans}
    lines = write_lines(tmp_path / "a.jsonl", [record, record | {"answer": "reject"}])
    with pytest.warns(InputWarning, match="lines 2 were rejected"):
        [expected] = read_annotated(lines)
    assert [len(entity) for entity in expected.template["Who"]] == [2, 1]
    for key in ("ents", "sc"):
        doc = spacy.blank("en")(record["text"])
        labelled = [Span(doc, i, i + 1, "Who") for i in range(3)]
        doc.set_ents(labelled) if key == "ents" else doc.spans.update(sc=labelled)
        DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
        assert read_annotated(tmp_path / "a.spacy") == [expected]


GOOD = '{"id": "a", "text": "x y", "template": {"R": ["x"]}}\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", GOOD + "\n{oops\n", "line 3: not valid JSON"),
        ("a.json", f"[\n{GOOD},\n\n5]", "line 5: A record is an object"),
        ("a.jsonl", GOOD + GOOD, "line 2: the id 'a' is already used at .*line 1"),
        ("a.jsonl", GOOD.replace('["x"]', '"x"'), "line 1: The role 'R' must hold a list"),
        ("a.jsonl", GOOD.replace('["x"]', '[""]'), "not blank"),
        (
            "a.jsonl",
            GOOD.replace('"x"', '{"text": "x", "start": 2, "end": 3}'),
            "give 'y', not 'x'",
        ),
        ("a.jsonl", GOOD.replace('"x"', '{"text": "x", "start": 0, "end": 9}'), "not a part"),
        ("a.jsonl", GOOD.replace('"text"', '"body"'), "--text-column"),
        ("a.jsonl", GOOD.replace('"template"', '"cats"'), "reserved"),
        ("a.jsonl", GOOD.replace("x y", "x \\ud83d"), "surrogate"),
        ("a.jsonl", '{"text": "x"}', "no annotations"),
        ("a.jsonl", "\n", "no documents"),
        ("a.csv", "body,R\nx,x\n", "no column 'text'"),
        ("a.csv", "text,R\nx,x\nx, y,x\n", "line 3: the row has 3 cells"),
        ("a.csv", 'text,R\nx,x\n"x,x\ny,y\n', "line 3: not valid CSV"),
        ("a.csv", "text,R,r\nx,x,x\n", "two columns"),
        ("a.csv", "id,text,R\n1,x,x\n1,y,y\n", "line 3: the id '1' is already used"),
        ("a.spacy", "not a DocBin", "not a whole DocBin"),
        ("a.xlsx", "", "not a whole Excel workbook"),
        ("a.jsonl.gz", GOOD, "not a whole gzip file"),
        ("a.parquet", GOOD, "not a whole Parquet file"),
        ("a.pdf", "", "Save it as one of"),
        ("a.jsonl", GOOD.replace('"R": ["x"]', '"R": ["x"], "R": ["y"]'), 'key "R" stands twice'),
        ("a.jsonl", GOOD.replace('"a"', "[" * 100 + "]" * 100), "line 1: .* nest 100 deep"),
        pytest.param("a.json", "[" * 10**6, "nest 100 deep", id="endless-nesting"),
        pytest.param("a.jsonl", GOOD.replace('"a"', "9" * 5000), "digits", id="long-number"),
        ("a.json", f"[{GOOD},", "cut short"),
        ("a.jsonl", GOOD.replace('"template"', '"templates"'), "a list of events"),
        ("a.jsonl", '{"text": "x", "templates": [{"R": ["x"]}]}', "An event is"),
    ],
)
def test_bad_files_name_the_place_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_annotated(saved(tmp_path, name, content))


def test_other_encodings_are_refused_with_the_remedy(tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE.encode("cp1252"))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_annotated(tmp_path / "a.csv")


def test_a_folder_keeps_line_ends_and_reports_what_it_skips(tmp_path):
    saved(tmp_path, "b.TXT", "\ufeffone\r\ntwo")
    saved(tmp_path, "a.txt", "")
    saved(tmp_path, "c.pdf", "")
    with pytest.warns(InputWarning, match="c.pdf"):
        documents = list(read_texts([tmp_path], TEXTS_ONLY))
    assert summary(documents) == [("a.txt", "", {}), ("b.TXT", "one\r\ntwo", {})]


def test_repeated_ids_among_texts_are_kept_and_reported(tmp_path):
    with pytest.warns(InputWarning, match="1 documents repeat an earlier id"):
        assert len(list(read_texts([saved(tmp_path, "a.jsonl", GOOD * 2)], TEXTS_ONLY))) == 2


@given(st.text("='+-@ \t\ra1", max_size=5))
def test_escaping_a_cell_is_reversible(text):
    assert from_cell(to_cell(text)) == text


def test_no_cell_becomes_a_formula(tmp_path):
    meta = {"@name": "+cmd|x", "text": "-1+1", "n": -5}
    write_documents([Document("=1", "=A1", {"=R": ((Mention("=A1"),),)}, meta)], tmp_path / "a.csv")
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())) == [
        ["id", "text", "'=R", "'@name", "meta.text", "n"],
        ["'=1", "'=A1", "'=A1", "'+cmd|x", "'-1+1", "-5"],
    ]


@pytest.mark.parametrize("ending", [".jsonl", ".csv", ".spacy"])
def test_a_failed_write_keeps_the_old_file(tmp_path, ending):
    def failing():
        yield DOCUMENTS[0]
        raise InputError("bad record")

    path = saved(tmp_path, f"out{ending}", "old")
    with pytest.raises(InputError):
        write_documents(failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
