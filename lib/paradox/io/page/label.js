const { sample, pairs, allowed, glosses } = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const buttons = [...$("labels").children];
let labeller = "";
let place = 0;

// A copy of the browser's storage, which also holds what the browser refuses to keep.
const entries = {};
try {
  Object.assign(entries, localStorage);
} catch {
  $("unsaved").hidden = false;
}

// Each pair has its own entry, so that two tabs do not undo each other's work. The labeller's mark has another.
const key = (id, name = labeller) => JSON.stringify(["paradox", 1, sample, name, id]);
const read = (id, name) => JSON.parse(entries[key(id, name)] ?? '{"labels": [], "note": ""}');
const isLabelled = (pair) => read(pair.id).labels.length > 0;

function save(id, entry) {
  entries[key(id)] = JSON.stringify(entry);
  try {
    localStorage.setItem(key(id), entries[key(id)]);
  } catch {
    $("unsaved").hidden = false;
  }
}

function show(at = place) {
  place = Math.max(0, Math.min(pairs.length - 1, at));
  const pair = pairs[place];
  const { labels, note } = read(pair.id);
  differences(pair.source, pair.variant).forEach((parts, side) => $(`source${side}`).replaceChildren(...[parts].flat()));
  marks(pair.translation, pair.variant_translation).forEach((words, side) => {
    const shown = words.map(([token, changed]) => element(changed ? "mark" : "span", "", token));
    for (const word of shown) word.dataset.gloss = gloss(word.textContent, glosses);
    $(`translation${side}`).replaceChildren(...shown);
  });
  const done = pairs.filter(isLabelled).length;
  const finish = done === pairs.length ? " All done: export your labels." : "";
  $("progress").textContent = `Pair ${place + 1} of ${pairs.length}. ${labeller} has labelled ${done}.${finish}`;
  $("task").textContent = pair.task;
  $("hint").textContent = `A rule suggests: ${pair.suggested.replaceAll("_", " ") || "nothing"}.`;
  for (const button of buttons) {
    button.hidden = !allowed[pair.test].includes(button.value);
    button.setAttribute("aria-pressed", labels.includes(button.value));
  }
  $("note").value = note;
}

function toggle(button) {
  if (!button || button.hidden) return;
  const { labels, note } = read(pairs[place].id);
  save(pairs[place].id, { labels: labels.includes(button.value) ? labels.filter((each) => each !== button.value) : [...labels, button.value], note });
  show();
}

// The apostrophe keeps a spreadsheet from running the cell, and `collect` takes it off again.
const cell = (text) => `"${text.replace(/^(?=['\t\r]|\s*[-=+@＝＋－＠])/, "'").replaceAll('"', '""')}"`;

function download() {
  // By the mark `collect` tells two people of one name apart, and by the time it knows each one's latest file.
  const mark = read("mark").mark ?? `page-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  save("mark", { mark });
  const exported = new Date().toISOString();
  const rows = pairs.map(({ id }) => [id, labeller, read(id).labels.join(";"), read(id).note, exported, mark, "2"]);
  const text = [["id", "labeller", "labels", "note", "exported", "mark", "format"], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...text], { type: "text/csv" }));
  link.download = `labels-${labeller.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
  link.click();
}

const actions = {
  back: () => show(place - 1),
  next: () => show(place + 1),
  open: () => show(pairs.every(isLabelled) ? place : pairs.findIndex((pair) => !isLabelled(pair))),
  export: download,
};
const shortcuts = { arrowleft: actions.back, arrowright: actions.next, u: actions.open, e: actions.export };
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
for (const button of buttons) button.addEventListener("click", () => toggle(button));
$("note").addEventListener("input", () => save(pairs[place].id, { ...read(pairs[place].id), note: $("note").value }));
addEventListener("storage", (event) => {
  if (event.newValue) entries[event.key] = event.newValue;
  if (labeller) show();
});
addEventListener("beforeunload", (event) => !$("unsaved").hidden && event.preventDefault());

addEventListener("keydown", (event) => {
  if (!labeller || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("note")) return ["Enter", "Escape"].includes(event.key) && $("note").blur();
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code); // by place, since some keyboards shift their digits
  if (Object.hasOwn(shortcuts, event.key.toLowerCase())) shortcuts[event.key.toLowerCase()]();
  else if (digit && !event.repeat) toggle(buttons[digit[1] - 1]);
});

function savedNames() {
  const own = Object.keys(entries).filter((each) => each.startsWith(`["paradox",1,${JSON.stringify(sample)},`));
  return [...new Set(own.map((each) => JSON.parse(each)[3]))].sort();
}

const savedAs = (name) => savedNames().find((each) => each.toLowerCase() === name.toLowerCase());
const refuse = (reason) => $("refusal").replaceChildren(reason);

function start(name) {
  labeller = name;
  $("start").hidden = true;
  actions.open();
}

// The page quotes every cell, and no cell holds a line break.
const cells = (line) => [...line.matchAll(/"((?:[^"]|"")*)"/g)].map((found) => found[1].replaceAll('""', '"').replace(/^'/, ""));

// An export brings its mark along, so its labeller stays one person on another machine.
async function load(file) {
  const [header, ...rows] = (await file.text()).trim().split("\n").map(cells);
  const isWhole = rows.length === pairs.length && rows.every((row, i) => row[0] === pairs[i].id && row.length === header.length);
  if (!isWhole || header[1] !== "labeller") return refuse("This is not an export of these pairs, or another program has saved it.");
  const [name, mark] = [rows[0][1], rows[0][5]];
  const saved = savedAs(name);
  if (saved && (!mark || read("mark", saved).mark !== mark))
    return refuse(`This browser has other work under the name ${saved}. Load your export in a private window.`);
  if (saved && !confirm("Replace your work in this browser with the file's?")) return;
  labeller = name;
  save("mark", { mark });
  for (const [id, , labels, note] of rows) save(id, { labels: labels ? labels.split(";") : [], note });
  start(name);
}

function askName() {
  labeller = $("name").value = $("load").value = $("refusal").textContent = "";
  const resume = (name) => Object.assign(element("button", "", `Go on as ${name}`), { type: "button", onclick: () => start(name) });
  $("saved").replaceChildren(...savedNames().map(resume));
  $("start").hidden = false;
  $("name").focus();
}

$("start").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = $("name").value.trim().replace(/\s+/g, " ");
  if (savedAs(name)) refuse(`${savedAs(name)} has worked in this browser. If that is you, press “Go on”. If not, add your surname.`);
  else start(name);
});
$("load").addEventListener("change", (event) => load(event.target.files[0]));
$("change").addEventListener("click", askName);
askName();
