import html
import shutil

import pytest

from spacy_gtt import review
from spacy_gtt.display.page import write_page
from spacy_gtt.formats.records import parse_template
from spacy_gtt.templates import Document

from .samples import DOCUMENTS, RECORDS, TEXTS, write_lines


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def show(page, tmp_path, documents):
    write_page(tmp_path / "page.html", documents)
    page.goto((tmp_path / "page.html").as_uri())


def test_nested_spans_and_offsets_after_emoji(page, tmp_path):
    text = "😀😀 Shining Path rebels"
    template = parse_template({"Org": ["Shining Path"], "Ind": ["Shining Path rebels"]})
    show(page, tmp_path, [Document("a", text, template)])
    marks = page.locator("mark")
    assert marks.all_text_contents() == ["Shining Path", " rebels"]
    assert [mark.get_attribute("title") for mark in marks.all()] == ["Org\nInd", "Ind"]


def test_users_text_stays_text(page, tmp_path):
    odd = "</script><img src=x onerror=fail()><!-- $data"
    show(page, tmp_path, [Document(odd, odd, parse_template({odd: [odd]}))])
    assert page.locator("img").count() == 0
    assert page.locator("h2, .text, dt, .string").all_text_contents() == [odd] * 4


def test_clicking_a_filler_scrolls_to_it(page, tmp_path):
    show(
        page, tmp_path, [Document("a", "filler\n" * 300 + "Zeta", parse_template({"R": ["Zeta"]}))]
    )
    assert page.locator("mark").bounding_box()["y"] > page.viewport_size["height"]
    page.get_by_role("button", name="Zeta").click()
    assert 0 < page.locator("mark.current").bounding_box()["y"] < page.viewport_size["height"]


def test_verdicts_and_filters(page, gtt, gold_file, tmp_path):
    wrong = RECORDS[0] | {"template": {"Buyer": ["Acme Corp", "Acme"], "Item": ["glad"]}}
    predicted = write_lines(tmp_path / "p.jsonl", [wrong, *RECORDS[1:]])
    gtt("view", predicted, "--gold", gold_file, "--output", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    kinds = page.locator("article").first.locator(".kind").all_text_contents()
    assert kinds == ["right", "duplicate", "spurious", "missed", "missed"]
    page.select_option("#kind", "missed")
    assert page.locator(".string").all_text_contents() == ["red boat", "ten dollars"]
    page.select_option("#role", "Price")
    assert page.locator(".string").all_text_contents() == ["ten dollars"]
    assert page.locator("#count").text_content() == "1 of 4 documents"


def test_a_thousand_documents_are_drawn_as_they_are_reached(page, tmp_path):
    show(page, tmp_path, [Document(f"n{i}", TEXTS[0], DOCUMENTS[0].template) for i in range(1000)])
    assert page.locator("article").count() == 25
    page.locator("#more").scroll_into_view_if_needed()
    page.locator("article").nth(49).wait_for()
    page.fill("#search", "n999")
    assert page.locator("h2").all_text_contents() == ["n999"]


def test_it_renders_in_a_notebooks_frame(page, nlp):
    shown = review(nlp(TEXTS[1]))
    assert html.escape(shown.html) in shown._repr_html_()
    page.set_content(shown._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("mark").first.wait_for()
    assert frame.locator("mark").all_text_contents() == ["farm", "mill", "Zeta"]
    assert frame.locator(".score").count() == 3
