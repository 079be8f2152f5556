// Connects the page's controls, and starts it.
for (const name of FILTERS) {
  $(name).addEventListener("input", () => {
    // Typing a search is one step in the browser's history.
    const isNewStep = name !== "search" || !filters.search;
    showList();
    writeAddress(null, isNewStep);
  });
}
history.scrollRestoration = "manual";
addEventListener("popstate", () => showList(readAddress()));

$("undo").onclick = undo;
$("redo").onclick = redo;
$("help").onclick = () => $("keys").showModal();
$("download").onclick = downloadChecked;
$("download-all").onclick = () => download(documents, `${data.name}-all.jsonl`);
$("earlier").onclick = () => goTo(listed[firstDrawn - 1]);
$("more").onclick = () => showMore();
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMore()).observe($("more"));
addEventListener("keydown", handleKey);

// The text never changes. An input method cannot be refused, so its work is drawn over.
$("documents").addEventListener("beforeinput", (input) => input.preventDefault());
$("documents").addEventListener("input", ({ target }) => target.matches(".text") && redraw(cursor.item));
$("documents").addEventListener("dragstart", (drag) => drag.preventDefault());
// A click on a button leaves the selection and the focus in the text.
$("documents").addEventListener("mousedown", (press) => {
  if (!press.target.closest("button")) return;
  press.preventDefault();
  if (!views.get(cursor.item).text.contains(document.activeElement)) select(cursor.item, 0);
});
addEventListener("mouseup", () => document.activeElement.matches(".text") && widenToWords(cursor.item));

addEventListener("beforeunload", (leaving) => documents.some(isUnsaved) && leaving.preventDefault());
// The same page may be open in another tab.
addEventListener("storage", ({ key }) => {
  const item = documents.find((other) => other.key === key);
  if (!item) return;
  recall(item);
  if (item === cursor.item) resetCursor(item);
  redraw(item);
  showProgress();
});
addEventListener("beforeprint", () => {
  if (firstDrawn) drawFrom(0);
  showMore(listed.length);
  showCursor();
});

// Whatever is scrolled into view stops below the header.
function measureHeader() {
  const height = getComputedStyle($("top")).position === "sticky" ? $("top").offsetHeight : 0;
  document.documentElement.style.setProperty("--top-height", `${height}px`);
}

$("order").hidden = documents.every((item) => item.doubt === null);
drawKeyTable();
fillMenus();
new ResizeObserver(measureHeader).observe($("top"));
measureHeader();
showList(readAddress());
