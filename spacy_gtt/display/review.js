"use strict";
// Users' strings only ever become text nodes. Documents are drawn as they are reached.
const { roles, judged, documents } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 25;
const $ = (id) => document.getElementById(id);
let matching = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function colour(role, lightness) {
  return `hsl(${(roles.indexOf(role) * 137.5 + 5) % 360} 70% ${lightness}%)`;
}

function isWanted(filler) {
  const role = $("role").value;
  const kind = $("kind").value;
  const kindFits = kind === "any error" ? filler.kind !== "right" : filler.kind === kind;
  return (!role || filler.role === role) && (!kind || kindFits);
}

// Cuts the text at every edge. A part gets one underline for each span over it.
function drawText(text, fillers, marksOf) {
  const characters = Array.from(text); // Offsets count code points.
  const spans = fillers
    .flatMap((filler) => filler.spans.map(([start, end]) => ({ start, end, filler })))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  const edges = [...new Set([0, characters.length, ...spans.flatMap((s) => [s.start, s.end])])];
  edges.sort((a, b) => a - b);
  const node = element("div", "text");
  node.dir = "auto";
  edges.slice(1).forEach((end, index) => {
    const start = edges[index];
    const part = characters.slice(start, end).join("");
    const over = spans.filter((s) => s.start <= start && end <= s.end).map((s) => s.filler);
    if (!over.length) return node.append(part);
    const mark = element("mark", "", part);
    const predicted = over.find((filler) => filler.kind !== "missed");
    const layers = [...new Set(over.map((filler) => filler.role))];
    mark.style.background = predicted ? colour(predicted.role, 90) : "none";
    if (predicted) {
      mark.style.boxShadow = layers.map((role, i) => `0 ${2 + 3 * i}px ${colour(role, 42)}`).join();
    } else {
      mark.style.borderBottom = `2px dashed ${colour(layers[0], 42)}`;
    }
    mark.title = [...new Set(over.map((f) => f.role + (judged ? `: ${f.kind}` : "")))].join("\n");
    over.forEach((filler) => marksOf.get(filler).push(mark));
    node.append(mark);
  });
  return node;
}

function drawFiller(filler, marks) {
  const button = element("button", "", element("span", "string", filler.strings.join(" / ")));
  if (filler.score !== null) button.append(element("span", "score", filler.score.toFixed(2)));
  if (judged) {
    const badge = element("span", "kind", filler.kind);
    badge.dataset.kind = filler.kind;
    button.append(badge);
  }
  button.disabled = !marks.length;
  button.title = marks.length ? "Show in the text" : "Not found in the text";
  button.onclick = () => {
    document.querySelectorAll(".current").forEach((mark) => mark.classList.remove("current"));
    marks.forEach((mark) => mark.classList.add("current"));
    marks[0].scrollIntoView({ block: "center" });
  };
  return button;
}

function drawDocument({ id, text, fillers }) {
  const wanted = fillers.filter(isWanted);
  const marksOf = new Map(wanted.map((filler) => [filler, []]));
  const body = drawText(text, wanted, marksOf);
  const template = element("dl");
  for (const role of $("role").value ? [$("role").value] : roles) {
    const own = wanted.filter((filler) => filler.role === role);
    if (!own.length && $("kind").value) continue;
    const name = element("dt", "", role);
    name.style.borderColor = colour(role, 42);
    template.append(name, element("dd", "", ...own.map((f) => drawFiller(f, marksOf.get(f)))));
  }
  return element("article", "", element("h2", "", id), body, template);
}

function showMore() {
  const shown = $("documents").childElementCount;
  $("documents").append(...matching.slice(shown, shown + PAGE_SIZE).map(drawDocument));
  $("more").hidden = shown + PAGE_SIZE >= matching.length;
}

function applyFilters() {
  const query = $("search").value.toLowerCase();
  const filtering = $("role").value || $("kind").value;
  matching = documents.filter(
    (item) =>
      (!filtering || item.fillers.some(isWanted)) &&
      (!query || `${item.id}\n${item.text}`.toLowerCase().includes(query)),
  );
  $("count").value = `${matching.length} of ${documents.length} documents`;
  $("documents").replaceChildren();
  showMore();
}

roles.forEach((role) => $("role").append(new Option(role, role)));
if (judged) {
  const counts = new Map();
  for (const { kind } of documents.flatMap((item) => item.fillers)) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  $("kind").append(new Option("any error", "any error"));
  [...counts].sort().forEach(([kind, n]) => $("kind").append(new Option(`${kind} (${n})`, kind)));
  $("kinds").hidden = false;
}
["role", "kind", "search"].forEach((id) => $(id).addEventListener("input", applyFilters));
$("more").onclick = showMore;
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMore()).observe($("more"));
applyFilters();
