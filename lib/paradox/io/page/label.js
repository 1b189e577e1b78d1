const { sample, pairs, allowed, glosses } = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const buttons = [...$("labels").children];
const unsaved = new Map(); // what the browser refused to keep
let labeller = "";
let place = 0;

// An entry for each pair, so that two tabs do not undo each other's work.
const key = (pair) => JSON.stringify(["paradox", 1, sample, labeller, pair.id]);
const blank = { labels: [], note: "" };

function read(pair) {
  if (unsaved.has(key(pair))) return unsaved.get(key(pair));
  try {
    return JSON.parse(localStorage.getItem(key(pair))) ?? blank;
  } catch {
    return blank;
  }
}

function save(change) {
  const pair = pairs[place];
  const entry = { ...read(pair), ...change };
  try {
    localStorage.setItem(key(pair), JSON.stringify(entry));
    unsaved.delete(key(pair));
  } catch {
    unsaved.set(key(pair), entry);
    $("unsaved").hidden = false;
  }
}

const isLabelled = (pair) => read(pair).labels.length > 0;

function show(at = place) {
  place = Math.max(0, Math.min(pairs.length - 1, at));
  const pair = pairs[place];
  const { labels, note } = read(pair);
  differences(pair.source, pair.variant).forEach((parts, side) => $(`source${side}`).replaceChildren(...[parts].flat()));
  marks(pair.translation, pair.variant_translation).forEach((words, side) => {
    const shown = words.map(([token, changed]) => {
      const word = element(changed ? "mark" : "span", "", token);
      if ($("glosses").checked) word.dataset.gloss = gloss(token, glosses);
      return word;
    });
    $(`translation${side}`).replaceChildren(...shown);
  });
  const done = pairs.filter(isLabelled).length;
  const finish = done === pairs.length ? " All done: export your labels." : "";
  $("progress").textContent = `Pair ${place + 1} of ${pairs.length}. ${labeller} has labelled ${done}.${finish}`;
  const hint = ` A rule suggests: ${pair.suggested.replaceAll("_", " ") || "nothing"}.`;
  $("task").textContent = pair.task + ($("hints").checked ? hint : "");
  for (const button of buttons) {
    button.hidden = !allowed[pair.test].includes(button.value);
    button.setAttribute("aria-pressed", labels.includes(button.value));
  }
  $("note").value = note;
}

function toggle(button) {
  if (!button || button.hidden) return;
  const { labels } = read(pairs[place]);
  save({ labels: labels.includes(button.value) ? labels.filter((each) => each !== button.value) : [...labels, button.value] });
  show();
}

// The apostrophe keeps a spreadsheet from running the cell, and `collect` takes it off again.
const cell = (text) => `"${text.replace(/^(?=['\t\r]|\s*[-=+@＝＋－＠])/, "'").replaceAll('"', '""')}"`;

function download() {
  const exported = new Date().toISOString(); // by which `collect` knows the latest file
  const rows = pairs.map((pair) => [pair.id, labeller, read(pair).labels.join(";"), read(pair).note, exported]);
  const text = [["id", "labeller", "labels", "note", "exported"], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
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
$("note").addEventListener("input", () => save({ note: $("note").value }));
for (const id of ["hints", "glosses"]) $(id).addEventListener("change", () => show());
$("glosses").checked = Object.keys(glosses).length > 0;
addEventListener("storage", () => labeller && show());
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

addEventListener("keydown", (event) => {
  if (!labeller || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("note")) return ["Enter", "Escape"].includes(event.key) && $("note").blur();
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code); // by place, since some keyboards shift their digits
  if (Object.hasOwn(shortcuts, event.key.toLowerCase())) shortcuts[event.key.toLowerCase()]();
  else if (digit && !event.repeat) toggle(buttons[digit[1] - 1]);
});

function savedNames() {
  try {
    const own = Object.keys(localStorage).filter((each) => each.startsWith(`["paradox",1,${JSON.stringify(sample)},`));
    return [...new Set(own.map((each) => JSON.parse(each)[3]))].sort();
  } catch {
    return [];
  }
}

function start(typed) {
  const [name, saved] = [typed.trim().replace(/\s+/g, " "), savedNames()];
  labeller = saved.includes(typed) ? typed : (saved.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  $("start").hidden = true;
  $("work").hidden = false;
  actions.open();
}

function askName() {
  labeller = $("name").value = "";
  const resume = (name) => Object.assign(element("button", "", `Go on as ${name}`), { type: "button", onclick: () => start(name) });
  $("saved").replaceChildren(...savedNames().map(resume));
  $("start").hidden = false;
  $("work").hidden = true;
  $("name").focus();
}

$("start").addEventListener("submit", (event) => {
  event.preventDefault();
  start($("name").value);
});
$("change").addEventListener("click", askName);
askName();
