// What the keys act on: a document, one of its events, and perhaps a picked filler.
const cursor = { item: null, event: null, filler: null, mention: null };
const NO_FILLER = "Pick a filler first: click it, or press N.";

function resetCursor(item) {
  Object.assign(cursor, { item, event: item?.work.events[0], filler: null, mention: null });
  showCursor();
}

function setCurrent(item) {
  if (item !== cursor.item) resetCursor(item);
  writeAddress(item, false);
}

function showCursor() {
  for (const node of document.querySelectorAll(".current, .picked, .shown")) {
    node.classList.remove("current", "picked", "shown");
  }
  const view = views.get(cursor.item);
  if (!view) return;
  view.article.classList.add("current");
  view.nodes.get(cursor.event)?.classList.add("current");
  view.nodes.get(cursor.filler)?.classList.add("picked");
  view.nodes.get(cursor.mention)?.classList.add("shown");
  for (const mark of view.marks.get(cursor.mention) ?? []) mark.classList.add("picked");
}

// The neighbour in a list, going round at its ends. From outside, it is the first or last.
function neighbour(values, index, step) {
  return values.at(index < 0 ? Math.min(step, 0) : (index + step) % values.length);
}

function aimAt(event, filler = null, mention = filler?.mentions.find(isPlaced)) {
  Object.assign(cursor, { event, filler, mention: mention ?? filler?.mentions[0] });
  showCursor();
}

// Picks a filler, and shows one of its mentions in the text.
function pick(event, filler, mention) {
  aimAt(event, filler, mention);
  const { text, panel, nodes, marks } = views.get(cursor.item);
  const focused = document.activeElement;
  select(cursor.item, cursor.mention.start ?? 0);
  if (focused === nodes.get(filler)) focused.focus({ preventScroll: true });
  if (panel.scrollHeight > panel.clientHeight) reveal(nodes.get(filler), panel);
  if (isPlaced(cursor.mention)) reveal(marks.get(cursor.mention)[0], text);
}

// Picking the same filler again goes on to its next mention.
function pickAgain(event, filler) {
  const placed = filler.mentions.filter(isPlaced);
  pick(event, filler, neighbour(placed, placed.indexOf(cursor.mention), 1));
  if (placed.length > 1) say(`Mention ${placed.indexOf(cursor.mention) + 1} of ${placed.length}`);
}

// Clicking where spans overlap picks each in turn.
function pickClicked(click) {
  if (selectedMention(cursor.item)) return;
  const owners = click.composedPath().flatMap((node) => node.owners ?? []);
  if (!owners.length) return;
  const next = neighbour(owners, owners.findIndex(({ mention }) => mention === cursor.mention), 1);
  aimAt(next.event, next.filler, next.mention);
  const { panel, nodes } = views.get(cursor.item);
  if (panel.scrollHeight > panel.clientHeight) reveal(nodes.get(next.filler), panel);
}

function stepFiller(step) {
  const all = fillersOf(cursor.item).filter(
    ({ event, filler }) => filler === cursor.filler || isWanted(event, filler),
  );
  if (!all.length) return say("This document has no filler.");
  const next = neighbour(all, all.findIndex(({ filler }) => filler === cursor.filler), step);
  pick(next.event, next.filler);
}

function chooseEvent(event) {
  aimAt(event);
  const { panel, nodes } = views.get(cursor.item);
  reveal(nodes.get(event), panel);
}

function stepEvent(step) {
  const { events } = cursor.item.work;
  if (events.length) chooseEvent(neighbour(events, events.indexOf(cursor.event), step));
}

function stepDocument(step) {
  const next = listed[listed.indexOf(cursor.item) + step];
  if (next) goTo(next);
  else say(`This is the ${step > 0 ? "last" : "first"} document.`);
}

// Selects the next thing that the search found, in this document or a later one.
function selectFound() {
  const after = selectedOffsets(cursor.item)?.end ?? 0;
  let span = searchSpans(cursor.item).find(({ start }) => start >= after);
  if (!span) {
    goTo(neighbour(listed, listed.indexOf(cursor.item), 1));
    span = searchSpans(cursor.item)[0];
  }
  if (!span) return;
  select(cursor.item, span.start, span.end);
  reveal(getSelection().focusNode.parentElement, views.get(cursor.item).text);
}

function focusType() {
  const menu = views.get(cursor.item).nodes.get(cursor.event)?.querySelector("header select");
  if (menu) menu.focus();
  else say("Only an event has a type. Press A to add one.");
}

function dropSelection() {
  aimAt(cursor.event);
  select(cursor.item, selectedOffsets(cursor.item)?.end ?? 0);
}
