// A document's text, with its spans underlined and labelled.
// Labels are drawn by the style sheet, so the element holds the text and nothing else.
const MAX_LANE = 3;

// One span for each place and role, even if several events share it.
function spansOf(item) {
  const spans = new Map();
  item.work.events.forEach((event, index) => {
    for (const filler of event.fillers) {
      for (const mention of filler.mentions.filter(isPlaced)) {
        const { start, end } = mention;
        const key = json([start, end, filler.role, isMissed(filler)]);
        if (!spans.has(key)) spans.set(key, { start, end, owners: [], marks: [] });
        spans.get(key).owners.push({ event, filler, mention, number: index + 1 });
      }
    }
  });
  return [...spans.values()];
}

function labelOf(item, { owners }) {
  const { filler } = owners[0];
  const numbers = [...new Set(owners.map((owner) => owner.number))].join(",");
  const label = item.work.events.length > 1 ? `${filler.role} #${numbers}` : filler.role;
  return (isMissed(filler) ? `missed ${label}` : label).replaceAll(" ", "\u00a0");
}

function drawMark(item, span, isLast, content) {
  if (!span.owners) return element("mark", { class: "found" }, content);
  const { filler } = span.owners[0];
  const aside = !span.owners.some((owner) => isWanted(owner.event, owner.filler));
  const mark = element("mark", {
    class: classes({ span: true, missed: isMissed(filler), aside }),
    style: `--role: ${colourOf(filler.role)}; --lane: ${Math.min(span.lane, MAX_LANE)}`,
    "data-label": isLast && labelOf(item, span),
  }, content);
  mark.owners = span.owners;
  span.marks.push(mark);
  return mark;
}

// Cuts the text at every edge, and wraps each part in a mark for every span over it.
function drawText(item, spans) {
  // Being editable gives the text a caret for the keyboard. main.js refuses every change.
  const node = element("div", {
    class: "text", dir: "auto", role: "textbox", "aria-readonly": true, "aria-multiline": true,
    "aria-label": `Text of ${item.id}`, contenteditable: true, inputmode: "none",
    spellcheck: "false", translate: "no",
  });
  const waiting = [...spans, ...searchSpans(item)].sort((a, b) => b.start - a.start || b.end - a.end);
  const edges = new Set([0, charactersOf(item).length, ...waiting.flatMap((s) => [s.start, s.end])]);
  let open = [];
  let start = 0;
  for (const end of [...edges].sort((a, b) => a - b).slice(1)) {
    open = open.filter((span) => span.end > start);
    while (waiting.at(-1)?.start === start) {
      const span = waiting.pop();
      span.lane = span.owners ? 0 : -1;
      while (span.owners && open.some((other) => other.lane === span.lane)) span.lane += 1;
      open.push(span);
    }
    open.sort((a, b) => a.lane - b.lane);
    const wrap = (content, span) => drawMark(item, span, span.end === end, content);
    node.append(open.reduce(wrap, quote(item, { start, end })));
    start = end;
  }
  return node;
}

// Scrolls the pane that holds a node. The page itself moves only if that is not enough.
function reveal(node, pane) {
  const box = node.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const top = Math.max(frame.top, $("top").getBoundingClientRect().bottom, 0);
  const bottom = Math.min(frame.bottom, innerHeight);
  if (top <= box.top && box.bottom <= bottom) return;
  pane.scrollTop += box.top - Math.max(top, (top + bottom - box.height) / 2);
  node.scrollIntoView({ block: "nearest" });
}
