// The playground translates, glosses, and marks what differs. It judges nothing: the rules are the package's.
const [form, outputBox, statusLine, result, progress] = ["form", "output", "status", "result", "progress"].map((name) => document.getElementById(`play-${name}`));
const FIELDS = ["sentence", "variant"];
const LONGEST = 300; // characters
const SECOND = "and the group of friends in the boat meets the queen.";
const FIRST_PAIR = { sentence: `The teacher visits the director, ${SECOND}`, variant: `The teacher visits the king, ${SECOND}` };
const EXAMPLES = {
  "A distant noun": FIRST_PAIR,
  "Another subject": { sentence: "The doctor often calls the king.", variant: "The child often calls the king." },
  "A synonym": { sentence: "The boy that waits for the aeroplane sees the king.", variant: "The boy that waits for the airplane sees the king." },
  "An idiom": { sentence: "My son knows this song by heart." },
};
let task = 0; // the number of the latest request. An earlier one stops when it sees that this has changed
let isVariantLeftOver = true; // from an example or a link, and so no variant of a sentence that the reader types

// ---- The translators

function startWorker(name, file) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `../${file}` });
    script.onerror = () => reject(new Error(`${name} could not be loaded. Keep this page in the book's folder.`));
    script.onload = () => {
      const worker = new Worker(URL.createObjectURL(new Blob([data.translator], { type: "text/javascript" })));
      worker.postMessage({ model: window.paradoxModel });
      delete window.paradoxModel;
      resolve(worker);
    };
    document.head.append(script);
  });
}

// A function that translates with a worker, once that has started, and each text only once.
function translatorOf(started) {
  const known = new Map(), waiting = []; // the worker answers in order
  async function ask(text) {
    const worker = await started;
    worker.onmessage = (event) => waiting.shift().resolve(event.data);
    worker.onerror = (event) => waiting.shift()?.reject(new Error(`The translator failed: ${event.message}`));
    worker.postMessage({ text });
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  }
  return async (text) => {
    if (typeof text !== "string" || text.length > 3 * LONGEST) throw new Error(`Give a text of at most ${3 * LONGEST} characters.`);
    if (!known.has(text)) known.set(text, ask(text));
    return known.get(text);
  };
}

// A model loads after the one before it, so that the first has the whole connection.
let loading = Promise.resolve();
const models = Object.entries(data.models).map(([name, file]) => {
  const started = loading.then(() => startWorker(name, file));
  loading = started.catch(() => {});
  return { name, translate: translatorOf(started) };
});

// ---- What the reader typed

// As the package reads a pair: with single spaces, no invisible marks, and a straight apostrophe for a phone's curly one.
const tidied = (text) => text.normalize().replace(/\p{Cf}/gu, "").replace(/\s+/g, " ").trim();
const straightened = (text) => text.replace(/(?<=\p{L})[’ʼ´](?=\p{L})/gu, "'");

function view() {
  const [sentence, variant] = FIELDS.map((name) => tidied(form.elements[name].value));
  const asksAboutApostrophes = sentence !== variant && straightened(sentence) === straightened(variant);
  const read = asksAboutApostrophes ? (text) => text : straightened;
  return { sentence: read(sentence), variant: read(variant) };
}

// ---- A model's translations

// Each place where two texts differ, as “old” → “new”.
function changes(first, second) {
  const [before, after] = marks(first, second).map((side) => {
    const gaps = [""]; // what stands between the tokens that both texts have
    for (const [token, changed] of side) gaps.push(changed ? gaps.pop() + token : "");
    return gaps.map((gap) => (gap ? `“${gap.trim()}”` : "nothing"));
  });
  return before.flatMap((gap, i) => (gap === after[i] ? [] : [`${gap} → ${after[i]}`])).join(", ") || "nothing";
}

// A Dutch word on its gloss. A name stands on itself.
function column([token, isMarked], source) {
  const word = token.trim(), english = gloss(word, data.glosses);
  const isName = english === "?" && /^\p{Lu}/u.test(word) && tokens(source).some((each) => each.trim() === word);
  return element("span", "word", element(isMarked ? "mark" : "i", "", word), element("small", "", isName ? word : english));
}

function shown(sources, texts) {
  const isPair = sources.length === 2;
  const [english, dutch] = isPair ? [differences(...sources), marks(...texts)] : [[sources], [holding(texts[0], [])]];
  const glossed = dutch.map((side, i) => element("div", "glossed", element("b", "", english[i]), element("div", "", side.map((each) => column(each, sources[i])))));
  const summary = isPair ? `In the English: ${changes(...sources)}. In the Dutch: ${changes(...texts)}.` : "Type a variant too, to see what changes.";
  return [...glossed, element("p", "changes", summary)];
}

// Each model gets its place at once, and fills it when it is ready. This resolves when the first has.
function display(sources) {
  const filled = models.map(async ({ name, translate }) => {
    const title = models.length > 1 ? [element("p", "", element("code", "", name))] : [];
    const section = result.appendChild(element("div", "model", title, element("p", "", "…")));
    try {
      section.replaceChildren(...title, ...shown(sources, await Promise.all(sources.map(translate))));
    } catch (error) {
      section.replaceChildren(...title, element("p", "", error.message));
    }
  });
  return filled[0];
}

// ---- The page

function say(text, isBusy = false) {
  statusLine.textContent = text;
  progress.hidden = !isBusy;
}

async function show(isToReveal) {
  const [own, { sentence, variant }] = [++task, view()];
  const sources = variant ? [sentence, variant] : [sentence];
  const tooLong = sources.find((text) => text.length > LONGEST);
  result.replaceChildren();
  if (!/[\p{L}\p{N}]/u.test(sentence)) return say("Type an English sentence first, or pick an example.");
  if (tooLong) return say(`That is ${tooLong.length} characters. This page takes one sentence, of up to ${LONGEST}.`);
  say("Translating…", true);
  await display(sources);
  if (own !== task) return;
  say("");
  // A short result scrolls no further than it must. A long one is read from its top.
  if (isToReveal) outputBox.scrollIntoView({ block: outputBox.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
}

function fit() {
  for (const field of form.querySelectorAll("textarea")) {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  }
}

function fill(given) {
  for (const name of FIELDS) form.elements[name].value = given[name] ?? "";
  fit();
}

// A link with a sentence opens on its result.
function restore(isOpening) {
  const given = Object.fromEntries(new URLSearchParams(location.search));
  const isLink = FIELDS.some((name) => name in given);
  fill(isLink ? given : FIRST_PAIR);
  isVariantLeftOver = true;
  show(isOpening && isLink);
}

function submit(given) {
  fill(given);
  const query = `?${new URLSearchParams(Object.entries(view()).filter(([, text]) => text && text.length <= LONGEST))}`;
  if (query !== location.search) history.pushState(null, "", query);
  show(true);
}

for (const [title, example] of Object.entries(EXAMPLES)) {
  const button = Object.assign(element("button", "", title), { type: "button" });
  button.onclick = () => {
    isVariantLeftOver = true;
    submit(example);
  };
  document.getElementById("play-examples").append(button);
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur(); // a phone's keyboard would cover the result
  submit(view());
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("input", ({ target }) => {
  if (target.name === "variant") isVariantLeftOver = false;
  else if (isVariantLeftOver) form.elements.variant.value = "";
  fit();
});
addEventListener("popstate", () => restore(false));
for (const event of ["load", "resize"]) addEventListener(event, fit);
window.paradox = { translate: models[0].translate };
restore(true);
