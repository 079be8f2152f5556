// The corrections. Each changes the current document, as one step that can be undone.
function edit(change) {
  const { item } = cursor;
  change(item.work);
  commit(item);
  redraw(item);
  showProgress();
  // A key may be pressed after scrolling away, and no change should go unseen.
  const { article } = views.get(item);
  const { top, bottom } = article.getBoundingClientRect();
  if (top > innerHeight || bottom < $("top").offsetHeight) article.scrollIntoView();
}

// A score and a verdict were about what the model wrote, so they go with the first change.
function markEdited(part) {
  part.kind = data.kinds.length ? "edited" : null;
  for (const scored of part.mentions ?? [part]) delete scored.score;
}

function newEvent(work) {
  const type = data.types.length === 1 ? data.types[0] : null;
  const event = { type, cats: [], extras: [], fillers: [] };
  work.events.push(event);
  return event;
}

const takeOut = (values, value) => values.splice(values.indexOf(value), 1);

// Puts a filler in an event. Equal strings in a role are mentions of one entity.
function put(event, filler) {
  if (isMissed(event)) markEdited(event);
  markEdited(filler);
  const strings = stringsOf(filler);
  const isTwin = (other) =>
    other.role === filler.role && stringsOf(other).some((string) => strings.includes(string));
  const twin = event.fillers.find((other) => !isMissed(other) && isTwin(other));
  event.fillers = event.fillers.filter((other) => !(isMissed(other) && isTwin(other)));
  if (!twin) {
    event.fillers.push(filler);
    return filler;
  }
  const isNew = ({ start, end }) => !twin.mentions.some((old) => old.start === start && old.end === end);
  twin.mentions.push(...filler.mentions.filter(isNew));
  return twin;
}

function moveFiller(event, role) {
  const { filler } = cursor;
  if (event === cursor.event && role === filler.role && !isMissed(filler)) return;
  edit((work) => {
    takeOut(cursor.event.fillers, filler);
    const home = event ?? newEvent(work);
    aimAt(home, put(home, { ...filler, role }));
  });
}

// Gives a role to the selected text, or else to the picked filler.
function fillRole(role, event = cursor.event) {
  const mention = selectedMention(cursor.item);
  if (!mention && cursor.filler) return moveFiller(event, role);
  if (!mention) return say("Select some words first, or pick a filler to change its role.");
  edit((work) => {
    aimAt(event ?? newEvent(work));
    put(cursor.event, { role, mentions: [mention] });
  });
}

function moveToEvent(step) {
  const { events } = cursor.item.work;
  if (!cursor.filler) return say(NO_FILLER);
  if (events.length < 2) return say("There is no other event. Press A to add one.");
  moveFiller(neighbour(events, events.indexOf(cursor.event), step), cursor.filler.role);
}

// Aims at the filler that a selection overlaps, preferring one of the current event.
function aimAtOverlap({ start, end }) {
  const owners = spansOf(cursor.item)
    .filter((span) => span.start < end && start < span.end)
    .flatMap((span) => span.owners)
    .filter(({ filler }) => !isMissed(filler));
  const owner = owners.find(({ event }) => event === cursor.event) ?? owners[0];
  if (owner) aimAt(owner.event, owner.filler, owner.mention);
}

// Without a selection, this selects the picked mention, for the arrow keys to adjust.
function setBoundary() {
  const mention = selectedMention(cursor.item);
  if (mention && !cursor.filler) aimAtOverlap(mention);
  const { item, event, filler, mention: old } = cursor;
  if (!filler) return say(NO_FILLER);
  if (!mention) {
    if (isPlaced(old)) select(item, old.start, old.end);
    return say("Select the right words, then press B again.");
  }
  edit(() => {
    takeOut(event.fillers, filler);
    const others = filler.mentions.filter(({ start, end }) => start !== mention.start || end !== mention.end);
    const mentions = [mention, ...others.filter((other) => other !== old)];
    put(event, { ...filler, mentions });
    aimAt(event);
  });
}

// Deleting the picked filler picks the next, so that N need not start from the top.
function deleteFiller(event = cursor.event, filler = cursor.filler) {
  if (!filler) return say(NO_FILLER);
  const all = fillersOf(cursor.item);
  const next = all[all.findIndex((other) => other.filler === filler) + 1];
  edit(() => {
    takeOut(event.fillers, filler);
    if (filler === cursor.filler) aimAt(next?.event ?? event, next?.filler);
  });
}

// A document without events gets them: what it had so far becomes the first.
function addEvent() {
  const selected = selectedMention(cursor.item);
  const { filler } = cursor;
  let added;
  edit((work) => {
    if (!work.hasEvents) work.events = work.events.filter((event) => event.fillers.length);
    work.hasEvents = true;
    added = newEvent(work);
    if (!filler || selected) aimAt(added);
  });
  // What was selected or picked stays so, ready to go into the new event.
  if (selected) select(cursor.item, selected.start, selected.end);
  const { nodes, panel } = views.get(cursor.item);
  reveal(nodes.get(added), panel);
}

function removeEvent(event = cursor.event) {
  if (!event || !cursor.item.work.hasEvents) return say("This document has no event.");
  edit((work) => {
    takeOut(work.events, event);
    if (event === cursor.event) aimAt(work.events[0]);
  });
  say("Removed the event. Press U to undo.");
}

function setType(event, type) {
  edit(() => {
    if (type !== event.type) markEdited(event);
    event.type = type;
    if (event !== cursor.event) aimAt(event);
  });
}

function setChoice(owner, name, value) {
  const cats = new Map(owner.cats);
  if (value) cats.set(name, value);
  else cats.delete(name);
  edit(() => {
    if (isMissed(owner)) markEdited(owner);
    owner.cats = [...cats];
  });
}

function toggleChecked() {
  edit((work) => (work.checked = !work.checked));
}

function checkAndGoOn() {
  toggleChecked();
  if (cursor.item.work.checked) stepDocument(1);
}

function revert() {
  edit(() => {
    cursor.item.work = JSON.parse(cursor.item.original);
    resetCursor(cursor.item);
  });
}

function stepHistory(from, to, verb) {
  if (!from.length) return say("There is no such step.");
  const item = travel(from, to);
  if (item === cursor.item) resetCursor(item);
  else if (listed.includes(item)) goTo(item);
  redraw(item);
  showProgress();
  say(`${verb} a change in ${item.id}.`);
}

const undo = () => stepHistory(done, undone, "Undid");
const redo = () => stepHistory(undone, done, "Redid");
