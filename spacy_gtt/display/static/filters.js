// Which documents are listed, the counts in the menus, and the address that keeps both.
const FILTERS = ["search", "type", "role", "kind", "status", "order"];
const ANY_ERROR = "any error";
const filters = {};
let searchPattern = null;

// Letter case, white space and the shape of quotes make no difference.
function patternOf(query) {
  const source = query
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, "\\s+");
  return source ? new RegExp(source, "giu") : null;
}

function readControls() {
  for (const name of FILTERS) filters[name] = $(name).value;
  searchPattern = patternOf(filters.search);
  const isIn = (text) => text.search(searchPattern) >= 0;
  for (const item of documents) item.isFound = !searchPattern || isIn(item.id) || isIn(item.text);
}

function searchSpans(item) {
  const spans = [];
  let unit = 0;
  let end = 0;
  for (const match of searchPattern ? item.text.matchAll(searchPattern) : []) {
    const start = end + Array.from(item.text.slice(unit, match.index)).length;
    end = start + Array.from(match[0]).length;
    unit = match.index + match[0].length;
    spans.push({ start, end });
  }
  return spans;
}

const isError = (kind) => data.kinds.includes(kind) && kind !== "right";
const fitsType = (event) => !filters.type || event.type === filters.type;
const fitsRole = (filler) => !filters.role || filler.role === filters.role;
const fitsKind = ({ kind }) =>
  !filters.kind || (filters.kind === ANY_ERROR ? isError(kind) : kind === filters.kind);
const fitsDocument = (item) =>
  item.isFound && (!filters.status || item.work.checked === (filters.status === "checked"));
const isWanted = (event, filler) => fitsType(event) && fitsRole(filler) && fitsKind(filler);

function matchingDocuments() {
  const fitsEvent = (event) =>
    filters.role || filters.kind
      ? event.fillers.some((filler) => isWanted(event, filler))
      : fitsType(event);
  const isAnyFine = !(filters.type || filters.role || filters.kind);
  const matching = documents.filter(
    (item) => fitsDocument(item) && (isAnyFine || item.work.events.some(fitsEvent)),
  );
  return filters.order ? matching.sort((a, b) => (b.doubt ?? -1) - (a.doubt ?? -1)) : matching;
}

// Each number is how many fillers that option would give, under all the other filters.
function showCounts() {
  const counts = { role: new Map(), kind: new Map() };
  const count = (menu, value) => counts[menu].set(value, (counts[menu].get(value) ?? 0) + 1);
  for (const item of documents.filter(fitsDocument)) {
    for (const filler of item.work.events.filter(fitsType).flatMap((event) => event.fillers)) {
      if (fitsKind(filler)) count("role", filler.role);
      if (fitsRole(filler)) count("kind", filler.kind);
      if (fitsRole(filler) && isError(filler.kind)) count("kind", ANY_ERROR);
    }
  }
  for (const [menu, numbers] of Object.entries(counts)) {
    for (const option of [...$(menu).options].slice(1)) {
      option.text = `${option.value} (${numbers.get(option.value) ?? 0})`;
    }
  }
}

function fillMenus() {
  const kinds = data.kinds.length ? [ANY_ERROR, ...data.kinds] : [];
  for (const [menu, values] of Object.entries({ type: data.types, role: roles, kind: kinds })) {
    const known = $(menu).length - 1;
    $(menu).append(...values.slice(known).map((value) => new Option(value, value)));
    $(menu).hidden = !values.length;
  }
}

function addressOf(item) {
  const pairs = [...Object.entries(filters), ["doc", item?.id]];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

// A notebook's frame has no address of its own.
function writeAddress(item, isNewStep) {
  if (location.protocol === "about:" || location.hash === addressOf(item)) return;
  history[isNewStep ? "pushState" : "replaceState"](null, "", addressOf(item));
}

// Sets the controls from the address, and returns the document that it names.
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTERS) {
    $(name).value = address.get(name) ?? "";
    if ($(name).selectedIndex < 0) $(name).value = "";
  }
  return documents.find((item) => item.id === address.get("doc"));
}
