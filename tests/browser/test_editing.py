"""Correcting in the review page, and what it then downloads."""

from dataclasses import replace

import pytest

from spacy_gtt.formats.json_files import parse_record
from spacy_gtt.formats.options import Wanted
from spacy_gtt.formats.records import parse_template, to_record
from spacy_gtt.templates import Document, Event
from spacy_gtt.words import place_all

pytestmark = pytest.mark.slow

TEXT = "😀 Acme Corp bought a red boat for ten dollars.\r\nZeta rented a mill. Acme was glad."
EMPTY = {"Buyer": [], "Item": [], "Price": []}


def at(words, score=None, after=0):
    start = TEXT.index(words, after)
    mention = {"text": words, "start": start, "end": start + len(words)}
    return mention if score is None else mention | {"score": score}


def guess(id="a", **template):
    return Document(id, TEXT, parse_template(EMPTY | template))


def with_events(*events):
    return guess().with_events(events, EMPTY)


SALE = Event(
    parse_template({"Buyer": [at("Acme Corp", 0.9)], "Item": [at("boat", 0.8), at("mill", 0.4)]}),
    "sale",
    0.7,
)


def test_every_correction_of_a_filler_works_by_keyboard_alone(reviewer):
    reviewer.show([guess(Buyer=[at("Acme", 0.9), at("boat", 0.3), at("glad", 0.2)]), guess("b")])
    reviewer.press("n", "b", "Control+Shift+ArrowRight", "b")
    assert reviewer.cards() == [{"Buyer": ["boat", "glad", "Acme Corp"]}]
    reviewer.press("n", "2", "n", "Delete", "Escape", "/")
    reviewer.page.keyboard.type("ten dol")
    reviewer.press("Enter", *["Shift+ArrowRight"] * 4, "3", "c")
    assert reviewer.current.locator("h2").text_content() == "b"
    template = {"Buyer": [at("Acme Corp")], "Item": [at("boat")], "Price": [at("ten dollars")]}
    assert reviewer.records() == [{"id": "a", "text": TEXT, "template": template}]


def test_a_drag_takes_whole_words_and_a_click_gives_them_a_role(reviewer):
    reviewer.show([guess(Buyer=["red boat"])])
    mouse, box = reviewer.page.mouse, reviewer.page.locator("mark").bounding_box()
    mouse.move(box["x"] + 10, box["y"] + 8)
    mouse.down()
    mouse.move(box["x"] + 45, box["y"] + 8)
    mouse.up()
    reviewer.page.locator(".role", has_text="Item").click()
    assert reviewer.cards() == [{"Buyer": ["red boat"], "Item": ["red boat"]}]
    reviewer.page.locator("mark mark").click()
    reviewer.page.locator(".role", has_text="Price").click()
    reviewer.page.get_by_role("button", name="Delete red boat").first.click()
    assert reviewer.cards() == [{"Price": ["red boat"]}]


def test_a_repeated_string_is_another_mention_and_a_boundary_needs_no_picking(reviewer):
    reviewer.show([guess(Buyer=["Acme"], Item=["boat"])])
    for words, occurrence, key in (("Acme", 1, "1"), ("Acme", 0, "1"), (" red boat ", 0, "b")):
        reviewer.select(words, occurrence)
        reviewer.press(key)
    template = {"Buyer": [[at("Acme"), at("Acme", after=9)]], "Item": [at("red boat")], "Price": []}
    assert reviewer.records(everything=True)[0]["template"] == template


def test_the_caret_crosses_labels_and_line_breaks(reviewer):
    reviewer.show([guess(Buyer=["Acme Corp"], Item=["Corp"], Price=["dollars"])])
    reviewer.press("Escape", "ArrowRight", *["Shift+ArrowRight"] * 12, "3")
    reviewer.select("dollars")
    reviewer.press(*["Shift+ArrowRight"] * 6, "2")
    [record] = reviewer.records(everything=True)
    assert record["template"]["Price"][1] == at("Acme Corp b")
    assert record["template"]["Item"][1] == at("dollars.\r\nZeta")


def test_the_text_cannot_be_changed(reviewer):
    reviewer.show([guess()])
    reviewer.select("Acme")
    reviewer.press("q", "Space", "Shift+Enter", "Backspace", "Control+x", "Control+b")
    session = reviewer.page.context.new_cdp_session(reviewer.page)
    session.send("Input.imeSetComposition", {"text": "か", "selectionStart": 1, "selectionEnd": 1})
    assert reviewer.texts(".text") == [TEXT]


def test_events_are_added_typed_filled_and_removed_by_keyboard(reviewer):
    spurious = Event(parse_template({"Price": ["glad"]}), "rent", 0.2)
    reviewer.show([with_events(SALE, spurious)])
    assert reviewer.texts(".event > header .score") == ["0.70", "0.20"]
    reviewer.press("e", "x", "a", "t", "ArrowDown", "ArrowDown", "Escape")
    reviewer.select("Zeta")
    reviewer.press("1", "n", "n", "n", "m", "c")
    first = {"Buyer": [at("Acme Corp")], "Item": [at("boat")], "Price": []}
    second = {"Buyer": [at("Zeta")], "Item": [at("mill")], "Price": []}
    [record] = reviewer.records()
    assert record["templates"] == [
        {"type": "sale", "template": first},
        {"type": "rent", "template": second},
    ]
    assert record["template"] == {role: first[role] + second[role] for role in EMPTY}


def test_a_template_becomes_the_first_event_and_a_shared_filler_is_merged(reviewer):
    reviewer.show([guess(Buyer=["Zeta"]), replace(guess("b"), events=())])
    reviewer.select("Zeta")
    reviewer.press("a", "1")
    reviewer.set_type("lease")
    reviewer.press("Escape", "c")
    reviewer.add("Item", "mill")
    first, second = reviewer.records(everything=True)
    template = EMPTY | {"Buyer": [at("Zeta")]}
    assert first["templates"] == [{"template": template}, {"type": "lease", "template": template}]
    assert first["template"] == template
    assert second["templates"] == [{"type": "lease", "template": EMPTY | {"Item": [at("mill")]}}]


def test_choices_are_made_for_a_document_and_for_an_event(reviewer):
    event = replace(SALE, cats={"Outcome": "done"})
    reviewer.show([replace(with_events(event, SALE), cats={"Tone": "glad"})])
    first, second = reviewer.page.get_by_label("Outcome", exact=True).all()
    second.select_option("done")
    reviewer.typing = " foiled "
    first.select_option(label="other…")
    reviewer.page.get_by_label("Tone", exact=True).select_option("")
    [record] = reviewer.records(everything=True)
    assert [e["cats"] for e in record["templates"]] == [{"Outcome": "foiled"}, {"Outcome": "done"}]
    assert "cats" not in record


def test_the_download_loses_nothing_but_the_scores_of_checked_documents(reviewer):
    meta = {"tweet": 2**63 + 1, "price": 1.0, "2": None, "1": {"note": "</script>\u2028"}}
    roles = {"2": [at("Zeta", 0.5), "nowhere"], "1": [], "__proto__": [[at("boat"), at("mill")]]}
    event = Event(parse_template(roles), "sale", 0.7, {"constructor": "x"}, "e1", meta)
    one = Document("a", TEXT, meta=meta, cats={"Tone": "glad"}, doubt=0.5).with_events([event])
    reviewer.show([one, replace(one, id="b")])
    reviewer.press("c")
    checked, unchecked = reviewer.records(everything=True)
    assert unchecked == to_record(replace(one, id="b"))
    assert list(unchecked["template"]) == list(roles)
    assert repr(checked["meta"]) == repr(meta)
    bare = parse_template(roles | {"2": [at("Zeta"), "nowhere"]})
    expected = one.with_events([replace(event, template=bare, score=None)])
    assert checked == to_record(replace(expected, doubt=None))
    assert parse_record(checked, "1", "", Wanted()) == expected
    assert reviewer.records() == [checked]


def test_what_only_gold_has_is_downloaded_once_it_is_taken_over(reviewer):
    reviewer.show([guess(Buyer=["Zeta"])], [guess(Buyer=["Zeta"], Item=["boat", "mill"])])
    reviewer.press("n", "n", "2", "c")
    assert reviewer.texts(".kind") == ["right", "missed", "edited"]
    template = {"Buyer": [at("Zeta")], "Item": [at("boat")], "Price": []}
    assert reviewer.records()[0]["template"] == template


def test_undo_and_redo_go_through_every_document(reviewer):
    reviewer.show([guess(Buyer=["Zeta"]), guess("b", Item=["mill"])])
    reviewer.press("n", "Delete", "c", "n", "3", "u")
    assert reviewer.cards() == [{"Item": ["mill"]}]
    reviewer.press("Control+z", "Control+z")
    assert reviewer.cards() == [{"Buyer": ["Zeta"]}]
    assert reviewer.texts("#progress") == ["0 checked"]
    reviewer.press("Shift+U", "Control+y", "Control+Shift+Z")
    assert reviewer.cards() == [{"Price": ["mill"]}]
    assert reviewer.texts("#progress") == ["1 checked, 2 not downloaded"]


def test_edits_survive_a_reload_and_leaving_warns_until_they_are_downloaded(reviewer):
    def reload():
        reviewer.page.reload()
        return len(reviewer.warnings)

    reviewer.show([guess(Buyer=["Zeta"]), guess("b")])
    reviewer.press("n", "2", "c")
    reviewer.add("Item", "mill")
    assert reload() == 1
    assert reviewer.cards() == [{"Item": ["mill"]}]
    assert reviewer.records()[0]["template"]["Item"] == [at("Zeta")]
    assert "leaves out 1 document" in reviewer.texts("#message")[0]
    assert reload() == 2
    reviewer.current.get_by_role("button", name="Revert").click()
    assert reload() == 2
    assert reviewer.texts("#progress") == ["1 checked"]
    reviewer.show([guess(Buyer=["Acme"])])
    assert reviewer.cards() == [{"Buyer": ["Acme"]}]


def test_roles_past_the_tenth_have_letters(reviewer):
    reviewer.show([Document("a", TEXT, {f"role {n}": () for n in range(60)})])
    reviewer.select("Zeta")
    reviewer.press(reviewer.texts(".role kbd")[11].lower())
    reviewer.add("role 59", "mill")
    assert reviewer.cards() == [{"role 11": ["Zeta"], "role 59": ["mill"]}]


def test_any_guess_can_be_corrected_into_gold(reviewer):
    rent = Event(parse_template(EMPTY | {"Buyer": [at("Acme", after=9)], "Item": ["mill"]}), "rent")
    gold = [place_all(item)[0] for item in (with_events(rent, rent), guess("b", Item=["boat"]))]
    reviewer.show([with_events(SALE), guess("b", Buyer=["Zeta", "mill"])])
    for document in gold:
        reviewer.correct(document)
    assert reviewer.records() == [to_record(document) for document in gold]
