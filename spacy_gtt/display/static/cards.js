// What stands around a text: the document's buttons, and a card for each event.
// A control's `data-spot` finds it again, so that it keeps the focus when it is redrawn.
const drawScore = (score, words = "") =>
  typeof score === "number" && element("span", { class: "score" }, words + score.toFixed(2));
const drawKind = ({ kind }) => Boolean(kind) && element("span", { class: "kind", "data-kind": kind }, kind);
const drawRemove = (label, onclick) =>
  element("button", { class: "remove", "aria-label": label, title: label, onclick }, "×");

// A menu of the known values, whose last option asks for a new one.
function drawMenu(label, spot, values, value, choose) {
  const menu = element("select", { "aria-label": label, "data-spot": spot });
  const fill = () => {
    const known = values.map((name) => new Option(name, name));
    menu.replaceChildren(new Option(`no ${label}`, ""), ...known, new Option("other…"));
    menu.selectedIndex = values.indexOf(value) + 1;
  };
  fill();
  menu.onfocus = fill; // Another document may have added a value since.
  menu.onchange = () => {
    const isNew = menu.selectedIndex === menu.length - 1;
    choose(isNew ? prompt(`New ${label}:`)?.trim() || value : menu.value || null);
  };
  return menu;
}

function drawChoices(choices, owner, spot) {
  const drawChoice = ({ name, values }) => {
    const value = new Map(owner.cats).get(name);
    const menu = drawMenu("value", `${spot} ${name}`, values, value, (v) => setChoice(owner, name, v));
    menu.ariaLabel = name;
    return element("label", {}, element("bdi", {}, name), menu);
  };
  return choices.length > 0 && element("div", { class: "choices bar" }, choices.map(drawChoice));
}

function drawFiller(event, filler, nodes) {
  const strings = new Map();
  for (const mention of filler.mentions) {
    const node = strings.get(mention.text) ?? element("span", { class: "mention unplaced" }, mention.text);
    if (isPlaced(mention)) node.classList.remove("unplaced");
    strings.set(mention.text, node);
    nodes.set(mention, node);
  }
  const parts = [...strings.values()].map((node, index) => [index > 0 && " / ", node]);
  const button = element(
    "button",
    { class: "filler", onclick: () => pickAgain(event, filler) },
    element("span", { class: "string", dir: "auto" }, parts),
    !filler.mentions.some(isPlaced) && element("span", { class: "note" }, "not in the text"),
    drawScore(filler.mentions[0].score),
    drawKind(filler),
  );
  nodes.set(filler, button);
  return element(
    "div",
    { class: classes({ row: true, aside: !isWanted(event, filler) }) },
    button,
    drawRemove(`Delete ${filler.mentions[0].text}`, () => deleteFiller(event, filler)),
  );
}

// Without an event, the card has only the roles, and filling one makes the event.
function drawEvent(item, event, number, nodes) {
  const drawRole = (role) =>
    element(
      "button",
      { class: "role", style: `--role: ${colourOf(role)}`, onclick: () => fillRole(role, event) },
      element("kbd", {}, ROLE_KEYS[roles.indexOf(role)]?.toUpperCase()),
      element("bdi", {}, role),
    );
  const fillers = new Map(roles.map((role) => [role, []]));
  for (const filler of event?.fillers ?? []) fillers.get(filler.role).push(drawFiller(event, filler, nodes));
  const isFilled = (role) => fillers.get(role).length > 0;
  const drawRow = (role) => [element("dt", {}, drawRole(role)), element("dd", {}, fillers.get(role))];
  const isEvent = Boolean(event) && item.work.hasEvents;
  const card = element(
    "section",
    { class: classes({ event: true, missed: event && isMissed(event) }) },
    !event && element("header", { class: "score" }, "No event"),
    isEvent && drawEventHeader(event, number),
    isEvent && drawChoices(data.eventChoices, event, `choice ${number}`),
    element("dl", {}, roles.filter(isFilled).map(drawRow)),
    element("div", { class: "unfilled" }, roles.filter((role) => !isFilled(role)).map(drawRole)),
  );
  if (event) nodes.set(event, card);
  return card;
}

function drawEventHeader(event, number) {
  const choose = () => chooseEvent(event);
  return element(
    "header",
    { class: "bar" },
    element("button", { class: "number", "aria-label": `Choose event ${number}`, onclick: choose }, number),
    drawMenu("type", `type ${number}`, data.types, event.type, (type) => setType(event, type)),
    drawScore(event.score),
    drawKind(event),
    drawRemove(`Remove event ${number}`, () => removeEvent(event)),
  );
}

function drawHeader(item) {
  const action = (label, key, onclick, attributes = { class: "quiet" }) =>
    element("button", { ...attributes, "data-spot": label, onclick }, label, key && [" ", element("kbd", {}, key)]);
  const follow = (click) => {
    click.preventDefault();
    writeAddress(item, true);
    goTo(item);
  };
  return element(
    "header",
    { class: "bar" },
    element("h2", {}, element("a", { href: addressOf(item), dir: "auto", onclick: follow }, item.id)),
    !item.work.checked && drawScore(item.doubt, "doubt "),
    element(
      "div",
      { class: "actions" },
      item.json !== item.original && action("Revert", null, revert),
      action("Set boundary", "B", setBoundary),
      action("Add event", "A", addEvent),
      action("Checked", "C", toggleChecked, { class: "check", "aria-pressed": String(item.work.checked) }),
    ),
  );
}

// Returns a view: the document's elements, and the node of each event, filler and mention.
function drawDocument(item) {
  const nodes = new Map();
  const spans = spansOf(item);
  const text = drawText(item, spans);
  const marks = new Map(spans.flatMap((span) => span.owners.map(({ mention }) => [mention, span.marks])));
  const events = item.work.events.length ? item.work.events : [null];
  const panel = element(
    "div",
    { class: "panel", translate: "no" },
    drawChoices(data.choices, item.work, "choice"),
    events.map((event, index) => drawEvent(item, event, index + 1, nodes)),
  );
  const enter = () => setCurrent(item);
  const article = element("article", {}, drawHeader(item), text, panel);
  for (const name of ["focusin", "pointerdown", "click"]) article.addEventListener(name, enter, true);
  text.onclick = pickClicked;
  return { article, text, panel, nodes, marks };
}
