// Writing the documents as the JSON Lines that formats/records.py reads.
// JSON is put together from pieces, because JavaScript would round the large integers in
// `meta`, and reorder roles whose names are numbers.
const json = JSON.stringify;
const jsonList = (values) => `[${values.join(",")}]`;
const jsonObject = (pairs) =>
  `{${pairs.filter(([, value]) => value).map(([key, value]) => `${json(key)}:${value}`).join(",")}}`;
const jsonCats = (cats) => cats.length && jsonObject(cats.map(([name, value]) => [name, json(value)]));
// A checked document is annotation, so it carries no model's scores.
const scoreIn = (item, score) => (item.work.checked ? undefined : (score ?? undefined));

function jsonTemplate(item, fillers) {
  const entities = new Map(roles.map((role) => [role, []]));
  for (const { role, mentions } of fillers) {
    const written = mentions.map((mention) => ({
      text: isPlaced(mention) ? quote(item, mention) : mention.text,
      start: mention.start,
      end: mention.end,
      score: scoreIn(item, mention.score),
    }));
    entities.get(role).push(written.length === 1 ? written[0] : written);
  }
  return jsonObject([...entities].map(([role, own]) => [role, json(own)]));
}

const stringsOf = (filler) => filler.mentions.map(({ text }) => text.toLowerCase().replace(/\s+/g, " "));

// As merge_events in templates.py: an entity stands once in its role.
function mergeFillers(fillers) {
  const kept = new Map(roles.map((role) => [role, []]));
  const isSubset = (a, b) => a.every((string) => b.includes(string));
  return fillers.filter((filler) => {
    const strings = stringsOf(filler);
    const earlier = kept.get(filler.role);
    return !earlier.some((old) => isSubset(old, strings) || isSubset(strings, old)) && earlier.push(strings);
  });
}

function jsonRecord(item) {
  const { hasEvents, cats } = item.work;
  const events = item.work.events
    .filter((event) => !isMissed(event))
    .map((event) => ({ ...event, fillers: event.fillers.filter((filler) => !isMissed(filler)) }))
    .filter((event) => event.fillers.length || event.type || event.cats.length || event.extras.length);
  const fillers = events.flatMap((event) => event.fillers);
  const jsonEvent = (event) =>
    jsonObject([
      ["type", json(event.type ?? undefined)],
      ["score", json(scoreIn(item, event.score))],
      ...event.extras,
      ["cats", jsonCats(event.cats)],
      ["template", jsonTemplate(item, event.fillers)],
    ]);
  return jsonObject([
    ["id", json(item.id)],
    ["text", json(item.text)],
    ...item.extras.filter(([key]) => key !== "doubt" || !item.work.checked),
    ["cats", jsonCats(cats)],
    ["template", jsonTemplate(item, hasEvents ? mergeFillers(fillers) : fillers)],
    ["templates", hasEvents && jsonList(events.map(jsonEvent))],
  ]);
}

function download(items, name) {
  const file = new Blob(items.map((item) => `${jsonRecord(item)}\n`), { type: "application/jsonl" });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  for (const item of items.filter(isUnsaved)) {
    item.downloaded = item.json;
    keep(item);
  }
  const left = documents.filter(isUnsaved).length;
  const rest = left ? ` That leaves out ${counted(left, "document")} that you edited but did not check.` : "";
  say(`Wrote ${counted(items.length, "document")} to ${name}.${rest}`);
  showProgress();
}

function downloadChecked() {
  const checked = documents.filter((item) => item.work.checked);
  if (checked.length) download(checked, `${data.name}-checked.jsonl`);
  else say("No document is checked yet. Press C when one is right.");
}
