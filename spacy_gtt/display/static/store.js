// The documents, their edits, undoing them, and keeping them in the browser.
// display/contents.py describes the data. An edit changes only a document's `work`.
const data = JSON.parse($("data").textContent);
const { roles, documents } = data;
const undone = [];
const done = [];

const COLOURS = [
  "#e0443e", "#2f86e0", "#27a35a", "#ee9209", "#9b59e0", "#0bb4c4",
  "#ee6fbd", "#96693c", "#adb80a", "#77859b", "#4f46e5", "#b01e66",
];
const colourOf = (role) => COLOURS[roles.indexOf(role) % COLOURS.length];

// Offsets count code points, where a JavaScript string counts UTF-16 units.
const charactersOf = (item) => (item.characters ??= Array.from(item.text));
const quote = (item, { start, end }) => charactersOf(item).slice(start, end).join("");
const isPlaced = (mention) => mention.start !== undefined;
// What only the gold file has is shown, but is no part of the annotation.
const isMissed = (part) => part.kind === "missed";
const isUnsaved = (item) => item.json !== item.downloaded;

// Every filler with its event, in the order of the cards.
function fillersOf(item) {
  return item.work.events.flatMap((event) =>
    event.fillers
      .map((filler) => ({ event, filler }))
      .sort((a, b) => roles.indexOf(a.filler.role) - roles.indexOf(b.filler.role)),
  );
}

function setWork(item, json) {
  item.json = json;
  item.work = JSON.parse(json);
  learnValues(item.work);
}

// A type or a choice's value that was typed once is offered everywhere.
function learnValues(work) {
  const learn = (values, value) => value && !values.includes(value) && values.push(value);
  const learnCats = (choices, cats) =>
    choices.forEach(({ name, values }) => learn(values, new Map(cats).get(name)));
  learnCats(data.choices, work.cats);
  for (const event of work.events) {
    learn(data.types, event.type);
    learnCats(data.eventChoices, event.cats);
  }
}

// Makes a step that can be undone out of whatever has changed in `item.work`.
function commit(item) {
  const json = JSON.stringify(item.work);
  if (json === item.json) return;
  done.push({ item, json: item.json });
  undone.length = 0;
  item.json = json;
  learnValues(item.work);
  keep(item);
}

// Undoes or redoes one step, and returns its document.
function travel(from, to) {
  const { item, json } = from.pop();
  to.push({ item, json: item.json });
  setWork(item, json);
  keep(item);
  return item;
}

// Storage can be full, switched off, or forbidden, as it is in a notebook's frame.
function keep(item) {
  try {
    if (item.json === item.original) return localStorage.removeItem(item.key);
    localStorage.setItem(item.key, JSON.stringify({ work: item.work, unsaved: isUnsaved(item) }));
  } catch {
    $("not-kept").hidden = false;
  }
}

function recall(item) {
  let kept = null;
  try {
    kept = JSON.parse(localStorage.getItem(item.key));
  } catch {
    // The first edit will say that nothing is kept.
  }
  setWork(item, kept ? JSON.stringify(kept.work) : item.original);
  item.downloaded = kept?.unsaved ? item.original : item.json;
}

for (const item of documents) {
  item.original = JSON.stringify(item.work);
  recall(item);
}
