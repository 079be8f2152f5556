"""The ways to the review page: the command, and a notebook."""

import json
from datetime import date

import pytest
import spacy

from spacy_gtt import InputError, review
from spacy_gtt.pipeline.extensions import set_templates
from spacy_gtt.pipeline.files import read_annotated

from ..samples import DOCUMENTS, RECORDS, write_lines

pytestmark = pytest.mark.slow


def test_a_page_with_gold_is_corrected_into_a_file_for_training(reviewer, gtt, gold_file, tmp_path):
    wrong = RECORDS[0] | {"template": {"Buyer": ["Acme Corp", "Acme"], "Item": ["glad"]}}
    predicted = write_lines(tmp_path / "p.jsonl", [wrong, *RECORDS[1:]])
    gtt("view", predicted, "--gold", gold_file, "--output", tmp_path / "round.html")
    reviewer.open(tmp_path / "round.html")
    kinds = ["right", "duplicate", "spurious", "missed", "missed"]
    assert reviewer.texts("article.current .kind") == kinds
    reviewer.press("j")
    reviewer.correct(DOCUMENTS[1])
    reviewer.correct(DOCUMENTS[2])
    download = reviewer.download()
    assert download.name == "round-checked.jsonl"
    assert read_annotated(download) == DOCUMENTS[1:3]


def test_a_table_with_a_row_for_each_event_keeps_its_types_and_choices(reviewer, gtt, tmp_path):
    table, text = tmp_path / "deals.csv", "Acme bought a boat. Zeta rented a mill."
    table.write_text(f"text,kind,Buyer,Outcome\n{text},sale,Acme,done\n{text},rent,Zeta,foiled\n")
    flags = ["--type-column", "kind", "--choice", "Outcome"]
    gtt("view", table, *flags, "--output", tmp_path / "page.html")
    reviewer.open(tmp_path / "page.html")
    assert reviewer.cards() == [{"Buyer": ["Acme"]}, {"Buyer": ["Zeta"]}]
    reviewer.page.select_option("#type", "rent")
    assert reviewer.texts(".row:not(.aside) .string") == ["Zeta"]
    [document] = read_annotated(reviewer.download(everything=True))
    assert [(event.type, event.cats) for event in document.events] == [
        ("sale", {"Outcome": "done"}),
        ("rent", {"Outcome": "foiled"}),
    ]


def test_a_notebooks_frame_shows_events_and_downloads_corrections(reviewer):
    doc = spacy.blank("en")("Zeta bought a mill.")
    with pytest.raises(InputError, match="Doc 1 has no template"):
        review(doc)
    set_templates(doc, [{"type": "sale", "template": {"Buyer": [doc[:1]], "Item": []}}])
    doc.user_data.update(id="z", meta={"day": date(2024, 3, 4)})
    reviewer.page.set_content(review(doc, gold=doc)._repr_html_())
    frame = reviewer.page.frame_locator("iframe")
    frame.locator("#role").select_option("Buyer")
    frame.locator("mark").click()
    assert frame.locator(".kind").all_text_contents() == ["matched", "right"]
    reviewer.press("2", "c")
    assert frame.locator("#not-kept").is_visible()
    with reviewer.page.expect_download() as started:
        reviewer.press("Control+s")
    record = json.loads(started.value.path().read_bytes())
    assert (record["id"], record["meta"]) == ("z", {"day": "2024-03-04"})
    template = {"Buyer": [], "Item": [{"text": "Zeta", "start": 0, "end": 4}]}
    assert record["templates"] == [{"type": "sale", "template": template}]
