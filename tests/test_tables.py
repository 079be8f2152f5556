import datetime
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_gtt import InputError, InputWarning
from spacy_gtt.formats.options import Wanted
from spacy_gtt.formats.reading import Reject
from spacy_gtt.formats.rows import document_rows
from spacy_gtt.pipeline.files import (
    read_annotated,
    read_predictions,
    read_records,
    read_texts,
    write_documents,
)
from spacy_gtt.templates import Document, Mention

from .files import DEALS, events_of, filled, rows_of, saved

pytestmark = pytest.mark.filterwarnings("ignore::spacy_gtt.errors.InputWarning")
TEXTS_ONLY = Wanted(template=False)
TABLES = [".csv", ".tsv", ".xlsx"]
STORY = "A bomb hit a rally. Gunmen fired on a depot."
INCIDENTS = f"""key,text,Type,Target,Outcome,source
E1,{STORY},bombing,rally,done,wire
E3,A bank burnt.,arson,bank,,radio
E2,{STORY},attack,depot,foiled,wire
E4,Nothing happened.,,,,radio
"""


def texts_of(path, wanted=TEXTS_ONLY):
    return [document.text for document in read_texts([path], wanted)]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", ",text,type\n0,a,pdf\n1,b,text\n2,c,pdf\n", ["a", "b", "c"]),
        ("a.csv", "Text\nid,text,Who\n1,a,a\n", ["a"]),
        ("a.tsv", 'id\ttext\tB\n1\t"a\ta\n2\tb\tb\n3\t27"\tc\n4\td\td\n', ['"a', "b", '27"', "d"]),
        ("a.tsv", 'id\ttext\n1\t"Yes," said Bob.\n2\t"b\n', ['"Yes," said Bob.', '"b']),
        ("a.tsv", 'id\ttext\n1\t"one\ntwo ""x"""\n', ['one\ntwo "x"']),
        ("a.csv", 'id, text, B\n1, "a, b", "a"\n2, c, c\n', ["a, b", "c"]),
        ("a.csv", 'id,text\n1, "a,\nb"\n2, c\n3," ""d"" e"\n', ["a,\nb", " c", ' "d" e']),
        ("a.csv", 'id,text\n1,a\n\ufeff"id","text"\n2,b\ntext,ID\nc,3\n', ["a", "b", "c"]),
        ("a.csv", "text\ntext\nb\n", ["text", "b"]),
    ],
)
def test_every_row_is_found(tmp_path, name, content, texts):
    assert texts_of(saved(tmp_path, name, content)) == texts


def test_a_quote_that_may_have_swallowed_rows_is_reported(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,text,B\n1,"a,a\n2,b,b\n3,27",c\n')
    with pytest.warns(InputWarning, match="begin on lines 2 hold what look like whole rows"):
        texts_of(path)


def test_reading_goes_on_after_a_bad_row(tmp_path):
    path = saved(tmp_path, "a.csv", b'id,text\n1,a,x\n2,b\n3,\xff\n,d\n5,"e\n6,f\n')
    found = [
        item.at[-1] if isinstance(item, Reject) else item.text
        for item in read_records([path], TEXTS_ONLY)
    ]
    assert found == ["2", "b", "4", "5", "6", "f"]


@pytest.mark.parametrize("ids", [["", "", "", ""], ["id,", "7,", ",", "8,"]])
def test_a_row_without_a_text_continues_the_one_above(tmp_path, ids):
    rows = ["text,Item", "a farm and a mill,farm", ",mill", "a boat,boat"]
    path = saved(tmp_path, "a.csv", "\n".join(map(str.__add__, ids, rows)))
    with pytest.warns(InputWarning, match="continue the row above: 'line 3'"):
        documents = read_annotated(path)
    assert [filled(item.template)["Item"] for item in documents] == [["farm", "mill"], ["boat"]]


def test_one_text_with_contradicting_rows_is_reported(tmp_path):
    with pytest.warns(InputWarning, match="'E2' repeat a text.*--row-per-event"):
        documents = read_annotated(saved(tmp_path, "a.csv", INCIDENTS), Wanted(id_column="key"))
    assert [item.events for item in documents] == [None] * 4


@pytest.mark.parametrize("option", [{"row_per_event": True}, {"type_column": "type"}])
def test_a_row_for_each_event(tmp_path, option):
    wanted = Wanted(id_column="key", choices=("outcome",), **option)
    story, bank, nothing = read_annotated(saved(tmp_path, "a.csv", INCIDENTS), wanted)
    assert events_of(story) == [
        ("bombing", {"Target": ["rally"]}),
        ("attack", {"Target": ["depot"]}),
    ]
    assert [(event.id, event.cats) for event in (*story.events, *bank.events)] == [
        ("E1", {"Outcome": "done"}),
        ("E2", {"Outcome": "foiled"}),
        ("E3", {}),
    ]
    assert (story.id, story.meta) == ("E1", {"source": "wire"})
    assert (filled(story.template), nothing.events) == ({"Target": ["rally", "depot"]}, ())


def test_what_differs_among_a_texts_rows_stays_with_the_event(tmp_path):
    wanted = Wanted(row_per_event=True)
    documents = read_annotated(saved(tmp_path, "a.csv", INCIDENTS), wanted)
    assert documents[0].events[1].meta == {"key": "E2", "Outcome": "foiled"}
    write_documents(documents, tmp_path / "b.csv")
    assert [row["key"] for row in rows_of(tmp_path / "b.csv")] == ["E1", "E2", "E3", "E4"]
    assert read_annotated(tmp_path / "b.csv") == documents


def test_a_choice_needs_one_value_for_a_text(tmp_path):
    path = saved(tmp_path, "a.csv", INCIDENTS)
    with pytest.raises(InputError, match=r"differ in a choice.*--row-per-event"):
        read_annotated(path, Wanted(choices=("Outcome",)))
    with pytest.raises(InputError, match="no column or field with values of 'Result'"):
        read_annotated(path, Wanted(choices=("Result",)))
    first, *_ = read_annotated(path, Wanted(id_column="key", choices=("Outcome",)))
    assert (first.cats, "Outcome" in first.meta) == ({"Outcome": "done"}, False)


def test_a_table_of_events_has_a_row_for_each_and_loses_no_document(tmp_path):
    write_documents(DEALS, tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")
    assert " ".join(rows[0]) == "id event event.id type Buyer Item Outcome url text"
    assert [(row["id"], row["event"], row["type"], row["Buyer"]) for row in rows] == [
        ("a", "1", "sale", "Zoë"),
        ("a", "2", "lease", "Bob"),
        ("b", "", "", ""),
        ("c", "", "", ""),
        ("d", "1", "", "Al"),
    ]


@pytest.mark.parametrize("ending", TABLES)
def test_events_and_scores_survive_a_table(tmp_path, ending):
    def without_offsets(template):
        return {
            role: tuple(tuple(replace(m, start=None, end=None) for m in e) for e in entities)
            for role, entities in template.items()
        }

    path = tmp_path / f"a{ending}"
    write_documents(DEALS, path, scores=True)
    expected = [document.map_templates(without_offsets) for document in DEALS]
    assert read_annotated(path, Wanted(choices=("Outcome",))) == expected
    assert texts_of(path) == [document.text for document in DEALS]


@pytest.mark.parametrize("ending", TABLES)
def test_no_column_changes_its_kind_in_a_round_trip(tmp_path, ending):
    meta = {"city": "Paris", "notes": "", "url": "u", "Who": "x", "text": "y", "id": "z"}
    meta |= {"url.score": "7", "Who.score": "0.5"}
    template = {"Who": ((Mention("Ann"),),), "Text": ((Mention("left"),),), "None": ()}
    documents = [Document("1", "Ann left Paris", template, meta)]
    write_documents(documents, tmp_path / f"a{ending}")
    assert read_annotated(tmp_path / f"a{ending}") == documents


@pytest.mark.parametrize("ending", [*TABLES, ".jsonl"])
def test_the_options_for_a_file_also_read_its_conversion(tmp_path, ending):
    wanted = Wanted(text_column="body", id_column="key")
    source = saved(tmp_path, "a.csv", "key,body,Who\nk,Ann left,Ann\n")
    documents = read_annotated(source, wanted)
    write_documents(documents, tmp_path / f"b{ending}")
    assert read_annotated(tmp_path / f"b{ending}", wanted) == documents
    assert read_predictions(tmp_path / f"b{ending}", wanted) == documents
    assert read_predictions(source, wanted) == documents


def test_a_mistyped_column_is_refused(tmp_path):
    path = saved(tmp_path, "a.csv", "id,text,Who\n1,Ann,Ann\n")
    for option in ("id_column", "text_column", "type_column"):
        with pytest.raises(InputError, match="no column 'nope'"):
            read_annotated(path, Wanted(**{option: "nope"}))


@given(st.lists(st.text("a,;\t\"\r\n ='_x0D\x01", min_size=1, max_size=9), min_size=1, max_size=3))
def test_any_text_survives_a_table(tmp_path_factory, texts):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    for ending in (".csv", ".tsv"):
        path = tmp_path_factory.getbasetemp() / f"texts{ending}"
        write_documents(documents, path)
        assert texts_of(path) == texts


def test_a_workbook_keeps_text_as_text_and_whole(tmp_path):
    texts = ["=1+1", "007", "#N/A", " a\r\n\x0c_x0041_ ", "😀 long\r" * 9000]
    write_documents([Document(str(i), text) for i, text in enumerate(texts)], tmp_path / "a.xlsx")
    assert texts_of(tmp_path / "a.xlsx") == texts
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:4]] == [
        (t, "s") for t in texts[:3]
    ]


def test_a_workbook_as_people_make_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Deals")
    for row in (["Deals of 2024"], [], [None, "ID", "Text", "Price", "day"]):
        sheet.append(row)
    sheet.append([None, 1.0, "Ann paid 12.", 12, datetime.datetime(2024, 5, 13)])
    book.create_sheet("Old").append(["text"])
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(InputWarning, match="only the sheet 'Deals' is read, and not 'Old'"):
        [document] = read_annotated(tmp_path / "a.xlsx")
    assert (document.id, document.meta) == ("1", {"day": "2024-05-13"})
    assert (filled(document.template), document.origin[-5:]) == ({"Price": ["12"]}, "row 4")


def test_flat_rows():
    first, second = document_rows(DEALS[0])
    assert (first["type"], first["score"], second["Item"]) == ("sale", 0.8, "farm")
    assert [row["event"] for row in document_rows(DEALS[1])] == [None]
    fillers = document_rows(DEALS[0], per="filler")
    assert [(row["event"], row["role"], row["text"], row["start"]) for row in fillers[1:3]] == [
        (1, "Item", "boat", 15),
        (2, "Buyer", "Bob", 27),
    ]


def test_types_and_numbers_as_people_type_them(tmp_path):
    rows = ["text,type,Dead", "a 26,Sale.,26.0", "a\xa026,sale,", "b 2.0,sale,2.0", "```"]
    path = saved(tmp_path, "a.csv", "\n".join(rows))
    with pytest.warns(InputWarning, match=r"'Sale\.' are read as 'sale'"):
        first, second = read_annotated(path, Wanted(row_per_event=True))
    assert events_of(first) == [("sale", {"Dead": ["26"]}), ("sale", {})]
    assert events_of(second) == [("sale", {"Dead": ["2.0"]})]


def test_a_table_that_only_resembles_ours_stays_merged(tmp_path):
    [document] = read_annotated(saved(tmp_path, "a.csv", "id,event,type,text\n1,fair,pdf,A fair\n"))
    assert (document.events, filled(document.template)) == (None, {"event": ["fair"]})
