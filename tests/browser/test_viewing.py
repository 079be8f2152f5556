"""Reading, filtering and moving about in the review page."""

import re
from dataclasses import replace
from itertools import combinations
from math import dist

import pytest

from spacy_gtt.formats.records import parse_template
from spacy_gtt.templates import Document

pytestmark = pytest.mark.slow

TEXT = "Acme Corp bought a red boat for ten dollars."
LONG = "Acme came.\n" + "Nothing happened.\n" * 150 + "The firm left."


def document(id="a", text=TEXT, **template):
    return Document(id, text, parse_template(template))


def many(count):
    return [document(f"n{i}", Buyer=["Acme"], Item=["boat"] * (i % 2)) for i in range(count)]


def styles(reviewer, selector, name, part=None):
    script = "(nodes, [name, part]) => nodes.map((node) => getComputedStyle(node, part)[name])"
    return reviewer.page.locator(selector).evaluate_all(script, [name, part])


def labels(reviewer):
    drawn = styles(reviewer, "mark[data-label]", "content", "::after")
    return [" ".join(label.strip('"').split()) for label in drawn]


def rgb(colour):
    return [float(number) for number in re.findall(r"[\d.]+", colour)[:3]]


def is_seen(reviewer, selector):
    """Tell whether a node is on the screen, with nothing over it."""
    return reviewer.page.locator(selector).evaluate(
        """(node) => {
          const { x, y } = node.getClientRects()[0];
          return node.contains(document.elementFromPoint(x + 4, y + 6));
        }"""
    )


def test_nested_spans_and_offsets_after_emoji(reviewer):
    text = "😀😀 Shining Path rebels"
    reviewer.show([document(text=text, Org=["Shining Path"], Ind=["Shining Path rebels"])])
    assert reviewer.texts("mark") == ["Shining Path", "Shining Path", " rebels"]
    assert labels(reviewer) == ["Org", "Ind"]


def test_users_text_stays_text(reviewer):
    odd = "</script><img src=x onerror=fail()><!-- $data"
    plain = Document(odd, odd, parse_template({odd: [odd]}), cats={odd: odd})
    reviewer.show([plain.with_events([replace(plain.as_events[0], type=odd)])])
    assert reviewer.page.locator("img").count() == 0
    assert reviewer.texts("h2 a, .text, article bdi, .string, article :checked") == [odd] * 9


def test_each_count_is_what_its_option_gives_under_the_other_filters(reviewer):
    gold = [document(id, Buyer=["Acme"], Item=["boat", "dollars"]) for id in ("one", "two")]
    reviewer.show([document("one", Buyer=["Acme"], Item=["ten"]), document("two")], gold)
    assert "missed (5)" in reviewer.texts("#kind option")
    reviewer.page.select_option("#role", "Buyer")
    kinds = ["any error (1)", "right (1)", "spurious (0)", "missed (1)"]
    assert reviewer.texts("#kind option")[1:] == kinds
    reviewer.page.select_option("#kind", "missed")
    assert reviewer.texts("#role option")[1:] == ["Buyer (1)", "Item (4)"]
    assert reviewer.texts(".row:not(.aside) .string") == ["Acme"]
    assert reviewer.texts("#count") == ["1 of 2 documents"]
    reviewer.page.fill("#search", "one")
    assert reviewer.texts("#role option")[1:] == ["Buyer (0)", "Item (2)"]
    assert reviewer.page.locator("#nothing").is_visible()


def test_least_sure_first_and_unchecked_only(reviewer):
    weak = document("weak", R=[{"text": "Acme", "score": 0.9}, {"text": "boat", "score": 0.4}])
    near_miss = replace(document("near miss", R=[]), doubt=0.8)
    reviewer.show([document("unscored"), replace(weak, id="sure", doubt=0.1), weak, near_miss])
    reviewer.page.select_option("#order", "least-sure")
    assert reviewer.texts("h2 a") == ["near miss", "weak", "sure", "unscored"]
    reviewer.press("c")
    reviewer.page.select_option("#status", "unchecked")
    assert reviewer.texts("h2 a") == ["weak", "sure", "unscored"]


def test_fillers_keep_their_words_whole_at_every_width(reviewer):
    role = "Organization of the perpetrator"
    guess = document(**{role: [{"text": "dollars", "score": 0.5}]})
    reviewer.show([guess], [document(**{role: ["ten dollars"]})])
    for width in (320, 360, 660, 740, 820, 870):
        reviewer.page.set_viewport_size({"width": width, "height": 700})
        lines = reviewer.page.locator(".mention").first.evaluate("(n) => n.getClientRects().length")
        assert lines == 1, width
        assert reviewer.page.evaluate("document.documentElement.scrollWidth") <= width


def test_twelve_roles_have_labels_and_colours_far_apart(reviewer):
    words = [f"w{n}" for n in range(12)]
    reviewer.show([document(text=" ".join(words), **{word.upper(): [word] for word in words})])
    assert labels(reviewer) == [word.upper() for word in words]
    colours = map(rgb, styles(reviewer, "mark", "borderBottomColor"))
    assert min(dist(*pair) for pair in combinations(colours, 2)) > 60


def test_the_address_keeps_the_filters_and_leads_to_a_document(reviewer):
    reviewer.show(many(1000), address="#role=Item&doc=n901")
    assert reviewer.page.input_value("#role") == "Item"
    assert is_seen(reviewer, "article.current h2") and reviewer.texts(".current h2") == ["n901"]
    assert reviewer.page.locator("article").count() == 25
    reviewer.press("k")
    assert reviewer.page.url.endswith("#role=Item&doc=n899")
    reviewer.page.select_option("#role", "Buyer")
    assert reviewer.page.evaluate("[scrollY, location.hash]") == [0, "#role=Buyer"]
    reviewer.page.locator("#more").scroll_into_view_if_needed()
    reviewer.page.locator("article").nth(49).wait_for()
    reviewer.page.go_back()
    reviewer.page.get_by_text("500 of 1,000 documents").wait_for()
    assert reviewer.page.input_value("#role") == "Item"
    assert reviewer.texts(".current h2") == ["n899"]


def test_controls_and_list_agree_after_coming_back_from_another_page(reviewer):
    reviewer.show(many(4))
    reviewer.page.select_option("#role", "Item")
    reviewer.page.goto("about:blank")
    reviewer.page.go_back()
    assert reviewer.page.input_value("#role") == "Item"
    assert reviewer.texts("h2 a") == ["n1", "n3"]


def test_what_scoring_forgives_is_marked_and_what_is_absent_says_so(reviewer):
    reviewer.show([document(text="The U.S. EMBASSY's door", R=["the u . s . embassy", "window"])])
    assert reviewer.texts("mark") == ["U.S. EMBASSY"]
    assert reviewer.texts(".filler") == ["the u . s . embassy", "windownot in the text"]


def test_missed_spans_are_dashed_and_each_has_its_own_line(reviewer):
    reviewer.show([document(A=["boat"])], [document(A=["red boat"], B=["boat for ten"])])
    assert labels(reviewer) == ["A", "missed A", "missed B"]
    over_boat = "mark:is(:has(mark), mark mark)"
    assert styles(reviewer, over_boat, "borderBottomStyle") == ["dashed", "solid", "dashed"]
    assert len(set(styles(reviewer, over_boat, "paddingBottom"))) == 3


def test_search_crosses_line_breaks_and_marks_what_it_finds(reviewer):
    reviewer.show(
        [document(text=LONG + "😀 O\u2019Hara (red\r\n boat)", R=["boat"]), document("b")]
    )
    reviewer.page.fill("#search", " o'hara (RED boat) ")
    assert reviewer.texts("h2 a") == ["a"]
    assert "".join(reviewer.texts("mark.found")) == "O\u2019Hara (red\r\n boat)"
    assert is_seen(reviewer, "mark mark.found")


def test_clicks_reach_every_mention_and_leave_the_page_still(reviewer):
    reviewer.show([document(id, LONG, R=[["The firm", "Acme"]]) for id in "abc"])
    for mention in ("The firm", "Acme", "The firm"):
        reviewer.page.locator(".filler").first.click()
        assert reviewer.texts("mark.picked") == [mention]
        assert is_seen(reviewer, "mark.picked")
        assert reviewer.page.evaluate("scrollY") == 0


def test_focus_stays_clear_of_the_header(reviewer):
    reviewer.show(many(20), address="#doc=n8")
    for _ in range(8):
        reviewer.press("Shift+Tab")
        assert is_seen(reviewer, ":focus")


def test_arabic_fillers_run_from_right_to_left(reviewer):
    first, second = "جماعة ABC", "الجماعة"
    reviewer.show([document(text=f"{first} {second}", R=[[first, second]])])
    one, two = (node.bounding_box()["x"] for node in reviewer.page.locator(".mention").all())
    assert one > two
    assert styles(reviewer, ".text, .string", "direction") == ["rtl", "rtl"]


@pytest.mark.parametrize("forced", ["none", "active"])
def test_text_is_light_on_dark_in_a_dark_theme(reviewer, forced):
    reviewer.page.emulate_media(color_scheme="dark", forced_colors=forced)
    reviewer.show([document(R=["Acme"])], [document(R=["boat"])])
    assert max(rgb(styles(reviewer, "article", "backgroundColor")[0])) < 60
    assert all(min(rgb(colour)) > 200 for colour in styles(reviewer, ".text, mark", "color"))
    assert styles(reviewer, "mark", "borderBottomStyle") == ["solid", "dashed"]


def test_printing_has_every_document_whole(reviewer):
    reviewer.show([document("long", LONG, R=["firm"]), *many(29)])
    reviewer.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    reviewer.page.emulate_media(media="print")
    assert reviewer.page.locator("article").count() == 30
    clipped = "(panes) => panes.filter((pane) => pane.scrollHeight > pane.clientHeight).length"
    assert reviewer.page.locator(".text, .panel").evaluate_all(clipped) == 0
