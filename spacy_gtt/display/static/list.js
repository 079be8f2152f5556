// The list of documents. They are drawn a page at a time, as they are reached.
const PAGE_SIZE = 25;
const views = new Map();
let listed = [];
let firstDrawn = 0;

function showMore(count = PAGE_SIZE) {
  const from = firstDrawn + views.size;
  const items = listed.slice(from, from + count);
  for (const item of items) {
    views.set(item, drawDocument(item));
    $("documents").append(views.get(item).article);
  }
  items.forEach(rewind);
  $("more").hidden = firstDrawn + views.size >= listed.length;
}

// Scrolls a text to its start, or to the first thing that was searched or filtered for.
function rewind(item) {
  const { text } = views.get(item);
  const isFiltered = filters.role || filters.kind;
  const first = text.querySelector(".found") ?? (isFiltered && text.querySelector(".span:not(.aside)"));
  text.scrollTop = first ? first.offsetTop - text.offsetTop - text.clientHeight / 2 : 0;
}

function drawFrom(index) {
  firstDrawn = index - (index % PAGE_SIZE);
  views.clear();
  $("documents").replaceChildren();
  $("earlier").hidden = firstDrawn === 0;
  showMore();
}

// Applies the filters. Edits do not, so that no document vanishes while it is corrected.
function showList(wanted) {
  readControls();
  listed = matchingDocuments();
  $("count").value = `${listed.length.toLocaleString("en")} of ${counted(documents.length, "document")}`;
  $("nothing").hidden = listed.length > 0;
  const index = listed.indexOf(wanted);
  drawFrom(Math.max(index, 0));
  resetCursor(listed[Math.max(index, 0)]);
  showProgress();
  if (index < 0) scrollTo(0, 0);
  else goTo(wanted);
}

function goTo(item) {
  if (!views.has(item)) drawFrom(listed.indexOf(item));
  setCurrent(item);
  showCursor();
  select(item, 0);
  rewind(item);
  views.get(item).article.scrollIntoView({ block: "start" });
}

// Draws a document again, and keeps the focus, the caret and the scroll positions.
function redraw(item) {
  const old = views.get(item);
  if (!old) return;
  const focused = old.article.contains(document.activeElement) ? document.activeElement : null;
  const caret = selectedOffsets(item)?.end ?? 0;
  const scrolled = [old.text.scrollTop, old.panel.scrollTop];
  const view = drawDocument(item);
  views.set(item, view);
  old.article.replaceWith(view.article);
  if (focused) {
    const controls = [...view.article.querySelectorAll("[data-spot]")];
    const same = controls.find((control) => control.dataset.spot === focused.dataset.spot);
    if (same) same.focus({ preventScroll: true });
    else select(item, caret);
  }
  [view.text.scrollTop, view.panel.scrollTop] = scrolled;
  showCursor();
}

function showProgress() {
  const checked = documents.filter((item) => item.work.checked).length;
  const unsaved = documents.filter(isUnsaved).length;
  $("progress").textContent = `${checked} checked${unsaved ? `, ${unsaved} not downloaded` : ""}`;
  $("download").disabled = !checked;
  $("undo").disabled = !done.length;
  $("redo").disabled = !undone.length;
  fillMenus();
  showCounts();
}
