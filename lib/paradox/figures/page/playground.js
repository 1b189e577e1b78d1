// The page itself. Its rules, its test for English and its variants are in the other scripts named playground-*.js.
const [form, outputBox, statusLine, result, progress, searchButton] = ["form", "output", "status", "result", "progress", "search"].map((name) => document.getElementById(`play-${name}`));
const FIELDS = ["rule", "sentence", "variant", "keywords"];
const LONGEST = 300; // characters
const MOST_TRIES = 40;
const SECOND = "and the group of friends in the boat meets the queen.";
const FIRST_PAIR = { sentence: `The teacher visits the director, ${SECOND}`, variant: `The teacher visits the king, ${SECOND}` };
const EXAMPLES = {
  "A distant noun": { rule: "clause", ...FIRST_PAIR },
  "Another subject": { rule: "noun", sentence: "The doctor often calls the king.", variant: "The child often calls the king." },
  "A synonym": { rule: "synonym", sentence: "The boy that waits for the aeroplane sees the king.", variant: "The boy that waits for the airplane sees the king." },
  "An idiom": { rule: "idiom", sentence: "My son knows this song by heart." },
};
let task = 0; // the number of the latest request. An earlier one stops when it sees that this has changed
let areKeywordsNew = false; // typed since the last translation, and so not those of an earlier sentence
let overruled = []; // sentences that the reader says are English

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
  const [rule, sentence, variant, keywords] = FIELDS.map((name) => tidied(form.elements[name].value));
  const asksAboutApostrophes = sentence !== variant && straightened(sentence) === straightened(variant);
  const read = asksAboutApostrophes ? (text) => text : straightened;
  return { rule, sentence: read(sentence), variant: read(variant), keywords: rule === "idiom" ? straightened(keywords) : "" };
}

// Say why these sentences cannot be translated, if so. The reader may overrule a doubt about their language, and go on with `action`.
function refuses(sources, action) {
  const tooLong = sources.find((text) => text.length > LONGEST);
  const foreign = sources.find((text) => looksForeign(text) && !overruled.includes(text));
  if (isEmpty(sources[0])) say("Type an English sentence first, or pick an example.");
  else if (tooLong) say(`That is ${tooLong.length} characters. This page takes one sentence, of up to ${LONGEST}.`);
  else if (foreign) {
    say(`“${foreign}” does not look like English, which is all that the model reads.`);
    result.append(button("It is English: go on", () => ((overruled = sources), attempt(action))));
  } else return false;
  return true;
}

// ---- A model's translations, and its verdict

const button = (title, onclick) => Object.assign(element("button", "", title), { type: "button", onclick });
const finding = (title, text) => element("p", "verdict", element("strong", "", title), ` ${text}`);

// What to say of a pair where the rule gives no reason.
const REASONS = {
  clause: { true: "The second clause is the same in both." },
  noun: { true: "The change stays with its own word.", false: "More differs than the changed word and its article." },
  synonym: { true: "The two translations are the same.", false: "The sentences should mean the same, and their translations differ." },
};

function pairFinding(rule, sources, texts) {
  if (sources.length === 1) return finding("No verdict yet.", "Type a variant too, or let the page find one.");
  const [{ value, reason }] = judge(rule, sources, texts);
  return finding({ true: "Consistent.", false: "Inconsistent.", null: "Left out." }[value], reason || REASONS[rule][value]);
}

function idiomFinding({ value, reason, idiom, side }) {
  const subject = `${["The translation", "The variant's translation"][side]}${idiom ? ` of “${idiom}”` : ""}`;
  if (value === null) return finding("Left out.", `${subject} cannot be judged. ${reason}`);
  return value ? finding("Literal.", `${subject} has the keyword “${reason}”.`) : finding("Not literal.", `${subject} has no keyword. That does not make it right.`);
}

// Each place where two texts differ, as “old” → “new”.
function changes(first, second) {
  const [before, after] = marks(first, second).map((side) => {
    const gaps = [""]; // what stands between the tokens that both texts have
    for (const [token, changed] of side) gaps.push(changed ? gaps.pop() + token : "");
    return gaps.map((gap) => (gap ? `“${gap.trim()}”` : "nothing"));
  });
  return before.flatMap((gap, i) => (gap === after[i] ? [] : [`${gap} → ${after[i]}`])).join(", ") || "nothing";
}

function changesFinding(sources, texts) {
  if (sources.length === 1) return finding("Nothing to compare yet.", "Type a variant too, or let the page find one.");
  return finding("What changed.", `In the English: ${changes(...sources)}. In the Dutch: ${changes(...texts)}.`);
}

// Make a word a keyword, or no longer one.
function pick(asked, word) {
  const others = listed(asked.keywords).filter((keyword) => !byKeywords([keyword], "", word).value);
  const isKeyword = others.length < listed(asked.keywords).length;
  submit({ ...asked, keywords: (isKeyword ? others : [...others, folded(word)]).join(", ") });
}

// A Dutch word on its gloss. A name stands on itself.
function column([token, isMarked], source, asked) {
  const word = token.trim(), english = gloss(word, data.glosses);
  const isName = english === "?" && /^\p{Lu}/u.test(word) && tokenised(source).includes(word);
  const lines = [element(isMarked ? "mark" : "i", "", word), element("small", "", isName ? word : english)];
  if (asked.rule !== "idiom" || !isWord(word)) return element("span", "word", lines);
  return Object.assign(element("button", "word", lines), { type: "button", onclick: () => pick(asked, word) });
}

function findings(asked, sources, texts, idioms) {
  if (asked.rule === "changes") return [changesFinding(sources, texts), ...idioms.map(idiomFinding)];
  if (asked.rule !== "idiom") return [pairFinding(asked.rule, sources, texts)];
  if (idioms.length) return idioms.map(idiomFinding);
  return [finding("No verdict yet.", "This is none of the built-in idioms. If a Dutch word renders yours word for word, pick it as a keyword.")];
}

function shown(asked, sources, texts) {
  const idioms = judge("idiom", sources, texts, asked.keywords);
  const keywordsOf = (side) => idioms.filter((each) => each.side === side && each.value).map((each) => each.reason);
  const isPair = sources.length === 2;
  const english = isPair ? differences(...sources) : [sources];
  const marked = isPair && asked.rule !== "idiom" ? marks(...texts) : texts.map((text, side) => holding(text, keywordsOf(side)));
  const glossed = marked.map((side, i) => element("div", "glossed", element("b", "", english[i]), element("div", "", side.map((each) => column(each, sources[i], asked)))));
  return [...findings(asked, sources, texts, idioms), ...glossed];
}

// Each model gets its place at once, and fills it when it is ready. This resolves when the first has.
function display(asked, sources) {
  const filled = models.map(async ({ name, translate }) => {
    const title = models.length > 1 ? [element("p", "", element("code", "", name))] : [];
    const section = result.appendChild(element("div", "model", title, element("p", "", "…")));
    try {
      section.replaceChildren(...title, ...shown(asked, sources, await Promise.all(sources.map(translate))));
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
  progress.removeAttribute("value");
  searchButton.textContent = "Find a variant that flips";
}

// A short result scrolls no further than it must. A long one is read from its top.
const reveal = () => outputBox.scrollIntoView({ block: outputBox.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });

async function show() {
  const [own, asked] = [task, view()];
  const sources = asked.variant ? [asked.sentence, asked.variant] : [asked.sentence];
  if (refuses(sources, show)) return;
  say("Translating…", true);
  await display(asked, sources);
  if (own === task) say("");
}

// Whether a pair flips the rule, or null if it cannot be judged. An idiom flips if it is literal in just one of the two.
function flips({ rule, keywords }, pair, texts) {
  const verdicts = judge(rule, pair, texts, keywords);
  if (verdicts.some(({ value }) => value === null)) return null;
  if (rule !== "idiom") return !verdicts[0].value;
  const valuesOf = (side) => verdicts.filter((each) => each.side === side).map(({ value }) => value);
  return !areEqual(valuesOf(0), valuesOf(1));
}

// Only the search for a synonym keeps the variant, and not one that is left over from an example.
function toSearch({ rule, sentence, variant, keywords }) {
  const isLeftOver = Object.values(EXAMPLES).some((example) => example.variant === variant && example.sentence !== sentence);
  return { rule: rule === "changes" ? "noun" : rule, sentence, variant: rule === "synonym" && !isLeftOver ? variant : "", keywords };
}

async function search() {
  const [own, asked] = [task, toSearch(view())];
  if (refuses([asked.sentence, asked.variant], search)) return;
  const all = SEARCHES[asked.rule].pairs(asked);
  if (!all.length) {
    if (asked.rule === "idiom") await display(asked, [asked.sentence]);
    return own === task && say(SEARCHES[asked.rule].lacking);
  }
  const tries = all.filter((pair) => pair.every((text) => text.length <= LONGEST)).slice(0, MOST_TRIES);
  if (!tries.length) return say(`Each variant would have over ${LONGEST} characters. Try a shorter sentence.`);
  const byWhom = models.length > 1 ? ` for ${models[0].name}` : "";
  let leftOut = 0;
  for (const [number, pair] of tries.entries()) {
    say(`Trying ${number + 1} of ${tries.length}: ${pair[1]}`, true);
    [progress.value, searchButton.textContent] = [number / tries.length, "Stop"];
    const isFlip = flips(asked, pair, await Promise.all(pair.map(models[0].translate)));
    if (own !== task) return;
    if (isFlip) {
      remember({ ...asked, sentence: pair[0], variant: pair[1] });
      say(`Found at try ${number + 1}${byWhom}.`);
      return display(view(), pair);
    }
    if (isFlip === null) leftOut++;
  }
  const unjudged = leftOut ? `, and the rule could not judge ${leftOut} of them` : "";
  say(`No flip${byWhom} in ${tries.length} ${tries.length === 1 ? "try" : "tries"}${unjudged}. Try another sentence.`);
}

// Start afresh, so that nothing of an earlier sentence stays on the screen.
async function attempt(action, scrolls = true) {
  const own = ++task;
  areKeywordsNew = false;
  result.replaceChildren();
  const done = action().catch((error) => own === task && say(error.message));
  if (scrolls) reveal();
  await done;
  if (scrolls && own === task) reveal();
}

// A field is as high as its sentence.
function fit() {
  for (const field of form.querySelectorAll("textarea")) {
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  }
}

function fill(given) {
  for (const name of FIELDS) form.elements[name].value = given[name] ?? "";
  form.elements.rule.value ||= "changes";
  form.elements.keywords.parentElement.hidden = form.elements.rule.value !== "idiom";
  fit();
}

function remember(given) {
  fill(given);
  const query = `?${new URLSearchParams(Object.entries(view()).filter(([, text]) => text && text.length <= LONGEST))}`;
  if (query !== location.search) history.pushState(null, "", query);
}

// A link with a sentence opens on its result.
function restore(isOpening) {
  const given = Object.fromEntries(new URLSearchParams(location.search));
  const isLink = FIELDS.some((name) => name in given);
  fill(isLink ? given : FIRST_PAIR);
  attempt(show, isOpening && isLink);
}

function submit(given) {
  remember(given);
  attempt(show);
}

for (const [title, example] of Object.entries(EXAMPLES)) document.getElementById("play-examples").append(button(title, () => submit(example)));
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
  if (target.name === "keywords") areKeywordsNew = true;
  if (target.name === "sentence" && !areKeywordsNew) form.elements.keywords.value = "";
  fit();
});
form.elements.rule.addEventListener("change", () => {
  remember(view());
  attempt(show, false); // the reader may still be choosing
});
searchButton.addEventListener("click", () => attempt(searchButton.textContent === "Stop" ? async () => say("Stopped.") : search));
addEventListener("popstate", () => restore(false));
for (const event of ["load", "resize"]) addEventListener(event, fit);
window.paradox = { translate: models[0].translate, judge, looksForeign, variants: (asked) => SEARCHES[asked.rule].pairs(asked) };
restore(true);
