const control = (name) => document.getElementById(`explorer-${name}`);
const { models, course, glosses } = JSON.parse(control("data").textContent);
const [test, model, item, idiom, slider] = ["test", "model", "item", "idiom", "slider"].map(control);
let items = [];

const ONE_WORD = "Only the words for that noun may differ in the translations.";
const SECOND = "The translation of the second, S2, should stay the same.";
const EXPLAINED = {
  s1_prime: `Two sentences are joined by “and”. One noun changes in the first, S1, which makes it S1′. ${SECOND}`,
  s3: `Two sentences are joined by “and”. The first, S1, gives way to a wholly different one, S3. ${SECOND}`,
  np: `One noun changes in the subject, the noun phrase NP, which makes it NP′. ${ONE_WORD}`,
  vp: `One noun changes in the verb phrase, VP, which makes it VP′. ${ONE_WORD}`,
  sentence: "A British word gives way to its American synonym. The whole translation should stay the same.",
  synonym: "A British word gives way to its American synonym. Only the translations of those two words are compared.",
  literal: "The sentence holds an idiom, which should not be translated word for word.",
};
const fill = (select, names) => select.replaceChildren(...names.map((name) => new Option(name)));
const failed = (each) => each.verdict === (each.condition === "literal" ? 1 : 0);

// A source above its translation, each word of which stands on its gloss.
// A changed word is an allowed one, unless it starts at one of the `offending` places.
function glossed(source, marked, language, offending) {
  let place = 0;
  const words = marked.map(([token, changed]) => {
    const isAllowed = changed && offending && !offending.includes(place);
    place += token.length;
    return element(changed ? "mark" : "span", isAllowed ? "word allowed" : "word", element("i", "", token), element("small", "", gloss(token, glosses[language])));
  });
  return element("div", "glossed", element("b", "", source), element("div", "", words));
}

function ofIdiom(each, language) {
  const verdict = {
    1: `Literal: it has the keyword “${each.keyword}”.`,
    0: "Not word for word. That does not make it right.",
    null: `Left out. ${each.reason}`,
  }[each.verdict];
  return [glossed(highlighted(each.source, each.word), holding(each.translation, [each.keyword]), language), element("p", "", verdict)];
}

function ofPair(each, language) {
  const sources = differences(each.source, each.variant);
  const verdict = { 1: "Consistent.", 0: "Inconsistent.", null: "Left out." }[each.verdict];
  const sides = marks(each.translation, each.variant_translation);
  return [...sides.map((side, n) => glossed(sources[n], side, language, each.offending[n])), element("p", "", `${verdict} ${each.reason}`)];
}

function showItem() {
  const each = items[item.selectedIndex];
  const show = test.value === "literal" ? ofIdiom : ofPair;
  control("pair").replaceChildren(...(each ? show(each, models[model.selectedIndex].language) : ["This language has no such items."]));
}

// The item stays chosen when the model changes, so that models can be compared on it.
function listItems() {
  const before = items[item.selectedIndex]?.source;
  items = models[model.selectedIndex].items.filter((each) => each.condition === test.value);
  fill(item, items.map((each) => `${failed(each) ? "✗" : each.verdict === null ? "–" : "✓"} ${each.source}`));
  const same = items.findIndex((each) => each.source === before);
  item.selectedIndex = Math.max(0, same < 0 ? items.findIndex(failed) : same);
  control("about").textContent = EXPLAINED[test.value];
  control("next").disabled = !items.some(failed);
  showItem();
}

function showCourse() {
  const steps = course.filter((each) => each.word === idiom.value);
  slider.max = steps.length - 1;
  const now = steps[slider.value];
  control("step").value = now.step.toLocaleString("en");
  control("course").replaceChildren(...ofIdiom(now, "nl"));
}

fill(model, models.map((each) => each.name));
fill(idiom, [...new Set(course.map((each) => each.word))]);
test.onchange = model.onchange = listItems;
item.onchange = showItem;
idiom.onchange = slider.oninput = showCourse;
control("next").onclick = () => {
  const later = items.findIndex((each, n) => n > item.selectedIndex && failed(each));
  item.selectedIndex = later < 0 ? items.findIndex(failed) : later;
  showItem();
  remember();
};

// Each choice is a step for Back to undo, and so is a whole run of moves of the slider.
function remember(isSliding = false) {
  const state = { test: test.value, model: model.value, item: item.selectedIndex, idiom: idiom.value, step: slider.value };
  const query = `?${new URLSearchParams(state)}`;
  if (isSliding && history.state?.isSliding) history.replaceState({ isSliding }, "", query);
  else if (query !== location.search) history.pushState({ isSliding }, "", query);
}

function restore() {
  const given = new URLSearchParams(location.search);
  const choose = (select, value) => (select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === value)));
  choose(test, given.get("test"));
  choose(model, given.get("model"));
  choose(idiom, given.get("idiom") ?? "out of the blue");
  items = []; // so that no item stays chosen
  listItems();
  if (items[given.get("item")]?.source) item.selectedIndex = Number(given.get("item"));
  showItem();
  showCourse(); // which sets how far the slider goes
  slider.value = Number(given.get("step")) || 0;
  showCourse();
}
document.querySelector(".explorer").addEventListener("change", ({ target }) => remember(target === slider));
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
restore();
