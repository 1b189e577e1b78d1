const PAGE = 25;
const MOST_CHOICES = 300; // of a filter. Each of the user's own rows is a template
const { columns, rows, labels, filters: FILTERS } = JSON.parse(document.getElementById("data").textContent);
const items = rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
const [form, list, more] = ["filters", "list", "more"].map((id) => document.getElementById(id));
const TEXTS = ["source", "variant", "translation", "variant_translation"];
const label = (name) => (Object.hasOwn(labels, name) ? labels[name] : name);
let matching = [];

function card(item) {
  const [idiom, own] = [item.by_keyword, item.data === "own"];
  const sources = idiom ? [highlighted(item.source, own ? "" : item.word)] : differences(item.source, item.variant);
  const targets = idiom
    ? [highlighted(item.translation, item.evidence)]
    : differences(item.translation, item.variant_translation);
  const ofText = own && item.test !== "own" ? [item.test, `line ${item.template}`] : [];
  const place = own ? ofText : [label(item.data), item.template && `template ${item.template}`];
  const about = [item.system, label(item.condition), ...place, item.word, item.difference];
  return element(
    "article",
    "",
    element("p", "about", about.filter(Boolean).join(" · ")),
    sources.flatMap((source, i) => [
      element("p", "source", source),
      element("p", "translation", targets[i].length ? targets[i] : "(empty)"),
    ]),
    element("p", "evidence", idiom && item.evidence && !item.evidence.endsWith(".") ? `The keyword that fired: “${item.evidence}”.` : item.evidence),
  );
}

function showMore() {
  list.append(...matching.slice(list.children.length, list.children.length + PAGE).map(card));
  more.hidden = list.children.length === matching.length;
}

// A filter offers only what the others leave, and its own choice.
function offer(chosen) {
  for (const select of form.querySelectorAll("select")) {
    const others = FILTERS.filter((name) => name !== select.name && chosen[name]);
    const left = new Set(items.filter((item) => others.every((name) => item[name] === chosen[name])).map((item) => item[select.name]));
    for (const option of select.options) option.hidden = Boolean(option.value) && !option.selected && !left.has(option.value);
  }
}

function filter() {
  const chosen = Object.fromEntries(new FormData(form));
  offer(chosen);
  const text = chosen.text.trim().toLowerCase();
  matching = items.filter(
    (item) =>
      FILTERS.every((name) => !chosen[name] || item[name] === chosen[name]) &&
      TEXTS.some((name) => item[name].toLowerCase().includes(text)),
  );
  const count = (all) => all.length.toLocaleString("en");
  document.getElementById("count").textContent = `${count(matching)} of ${count(items)} failures`;
  list.replaceChildren();
  showMore();
}

for (const name of FILTERS) {
  const values = [...new Set(items.map((item) => item[name]))].filter(Boolean);
  if (!values.length || values.length > MOST_CHOICES) continue;
  values.sort(new Intl.Collator("en", { numeric: true }).compare);
  const options = values.map((value) => new Option(name === "system" ? value : label(value), value));
  const select = element("select", "", new Option("all", ""), options);
  select.name = name;
  form.lastElementChild.before(element("label", "", name[0].toUpperCase() + name.slice(1), select));
}
form.addEventListener("input", () => {
  filter();
  history.replaceState(null, "", `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}#failures`);
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
document.getElementById("copy").addEventListener("click", (event) => {
  const table = document.getElementById("table");
  getSelection().selectAllChildren(table); // which is left to copy by hand where the clipboard is closed
  navigator.clipboard?.writeText(table.textContent).then(() => (event.target.textContent = "Copied"), () => {});
});

function restore() {
  const given = new URLSearchParams(location.search);
  for (const field of form.elements) {
    field.value = given.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  filter();
}
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
restore();
