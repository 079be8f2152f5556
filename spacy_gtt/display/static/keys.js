// The keys, and the table that lists them. Ctrl stands for Command too.
// Each row has its keys, what they do in words, and an action for each key.
const DOCUMENT_KEYS = [
  [["J", "K"], "Go to the next or the previous document", () => stepDocument(1), () => stepDocument(-1)],
  [["N", "P"], "Pick the next or the previous filler", () => stepFiller(1), () => stepFiller(-1)],
  [["Enter"], "Show the picked filler’s next mention, or select the search’s next match", showNext],
  [["B"], "Set a filler’s boundary to the selection", setBoundary],
  [["Delete", "Backspace"], "Delete the picked filler", () => deleteFiller()],
  [["E", "Shift+E"], "Choose the next or the previous event", () => stepEvent(1), () => stepEvent(-1)],
  [["M", "Shift+M"], "Move the picked filler to that event", () => moveToEvent(1), () => moveToEvent(-1)],
  [["A"], "Add an event", addEvent],
  [["X"], "Remove the chosen event", () => removeEvent()],
  [["T"], "Set the chosen event’s type", focusType],
  [["C"], "Mark the document as checked and go on, or uncheck it", checkAndGoOn],
  [["Escape"], "Drop the selection, and go back to the text", dropSelection],
];
const PAGE_KEYS = [
  [["U", "Ctrl+Z"], "Undo", undo],
  [["Shift+U", "Ctrl+Shift+Z", "Ctrl+Y"], "Redo", redo],
  [["Ctrl+S"], "Download the checked documents", downloadChecked],
  [["/"], "Search", () => $("search").select()],
  [["?"], "Show these keys", () => $("keys").showModal()],
];

const actionsOf = (rows) =>
  new Map(rows.flatMap(([keys, , ...actions]) => keys.map((key, i) => [key, actions[i] ?? actions[0]])));
const pageActions = actionsOf(PAGE_KEYS);
const documentActions = actionsOf(DOCUMENT_KEYS);
// The first ten roles get the digits, and the next ones the letters that remain.
const ROLE_KEYS = [..."1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ"].filter(
  (key) => !pageActions.has(key) && !documentActions.has(key),
);
ROLE_KEYS.slice(0, roles.length).forEach((key, i) => documentActions.set(key, () => fillRole(roles[i])));

function showNext() {
  const isInSearch = document.activeElement === $("search");
  if (cursor.filler && !isInSearch) pickAgain(cursor.event, cursor.filler);
  else if (searchPattern) selectFound();
}

// On a keyboard with another alphabet, a key counts as the Latin one in its place.
function nameOf(press) {
  if (["/", "?"].includes(press.key) && !press.ctrlKey && !press.metaKey) return press.key;
  const byPlace = /^(?:Key|Digit)(.)$/.exec(press.code)?.[1];
  const key = /^[a-z\d]$/i.test(press.key) ? press.key.toUpperCase() : (byPlace ?? press.key);
  const shift = press.shiftKey && !/^\d$/.test(press.key) ? "Shift+" : "";
  return (press.ctrlKey || press.metaKey ? "Ctrl+" : "") + shift + key;
}

// Fields, menus and buttons keep the keys that they need.
function belongsToControl(name, target) {
  if (name === "Escape" || name === "Ctrl+S") return false;
  if (target.matches("input")) return name !== "Enter";
  if (target.matches("select")) return !name.startsWith("Ctrl+");
  return name === "Enter" && target.matches("button, a");
}

function handleKey(press) {
  const name = nameOf(press);
  if (press.altKey || press.isComposing || $("keys").open || belongsToControl(name, press.target)) return;
  const action = pageActions.get(name) ?? (views.has(cursor.item) && documentActions.get(name));
  if (!action) return;
  press.preventDefault();
  action();
}

function drawKeyTable() {
  const rows = [
    [["Shift+arrows"], "Select text. With Ctrl, or Option on a Mac, go by words"],
    [["1", "2", "3"], "Give the selection or the picked filler a role. Each role shows its key"],
    ...DOCUMENT_KEYS,
    ...PAGE_KEYS,
  ];
  for (const [keys, meaning] of rows) {
    const shown = keys.map((key) => [element("kbd", {}, key), " "]);
    $("key-table").append(element("tr", {}, element("td", {}, shown), element("td", {}, meaning)));
  }
}
