"""Drive the review page as a user does. This imports neither spaCy nor torch."""

import json

from spacy_gtt.display.page import write_page

_SELECT = """(text, [words, occurrence]) => {
  let start = -1;
  for (let n = 0; n <= occurrence; n++) start = text.textContent.indexOf(words, start + 1);
  if (start < 0) throw new Error(`The text does not have "${words}".`);
  const pointAt = (offset) => {
    const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (offset > nodes.nextNode().length) offset -= nodes.currentNode.length;
    return [nodes.currentNode, offset];
  };
  text.focus({ preventScroll: true });
  getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(start + words.length));
}"""


class Reviewer:
    """Someone at the page. `page` is Playwright's, and `current` the document they are in."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.typing, self.warnings = "", []
        self.current = page.locator("article.current")

    def answer(self, dialog):
        """Type what `typing` holds when asked, and leave the page in spite of a warning."""
        if dialog.type == "beforeunload":
            self.warnings.append(self.page.url)
        dialog.accept(self.typing)

    def open(self, path, address=""):
        self.page.goto(path.as_uri() + address)

    def show(self, documents, gold=None, address=""):
        """Write a page of Documents, and open it."""
        write_page(self.folder / "page.html", documents, gold)
        self.open(self.folder / "page.html", address)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def select(self, words, occurrence=0):
        self.current.locator(".text").evaluate(_SELECT, [words, occurrence])

    def add(self, role, words, occurrence=0):
        """Select words, and click a role's name in the chosen event."""
        self.select(words, occurrence)
        chosen = self.current.locator(".event.current, .event:only-of-type")
        chosen.locator(".role").get_by_text(role, exact=True).click()

    def correct(self, document):
        """Make the current document's annotation that of a gold Document, and check it."""
        self.current.locator(".text").focus()
        if document.events is None:
            self.press("n", *["Delete"] * self.current.locator(".filler").count())
        else:
            self.press(*["x"] * self.current.locator(".number").count())
        for event in document.as_events:
            if document.events is not None:
                self.press("a")
                self.set_type(event.type)
            for role, entities in event.template.items():
                for first, *_ in entities:
                    earlier = document.text[: first.start or 0].count(first.text)
                    self.add(role, first.text, earlier)
        self.press("c")

    def set_type(self, type):
        """Set the chosen event's type, typing it if the menu does not have it."""
        menu = self.current.locator(".event.current > header select")
        if type is None or type in menu.locator("option").all_text_contents():
            menu.select_option(type or "")
        else:
            self.typing = type
            menu.select_option(label="other…")

    def download(self, everything=False):
        """Download the checked documents, or all, and return the file's path."""
        with self.page.expect_download() as started:
            self.page.click("#download-all" if everything else "#download")
        path = self.folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def records(self, everything=False):
        return [json.loads(line) for line in self.download(everything).read_bytes().splitlines()]

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def cards(self):
        """The fillers on each card of the current document, as `{role: [string]}`."""
        return self.current.locator(".event").evaluate_all(
            """(cards) => cards.map((card) => Object.fromEntries(
              [...card.querySelectorAll("dt")].map((role) => [
                role.querySelector("bdi").textContent,
                [...role.nextSibling.querySelectorAll(".string")].map((s) => s.textContent),
              ])))"""
        )
