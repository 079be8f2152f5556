// Making elements. Users' strings only ever become text nodes and attribute values.
const $ = (id) => document.getElementById(id);

// Attributes and children that are false or null are left out.
function element(tag, attributes, ...children) {
  const isGiven = (value) => value !== false && value !== null && value !== undefined;
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (isGiven(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (isGiven(child)) node.append(child);
  return node;
}

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

let messageTimer;
function say(message) {
  $("message").textContent = message;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => $("message").replaceChildren(), 4000);
}
