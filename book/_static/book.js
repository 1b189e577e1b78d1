// From a file, a browser shows a notebook's JSON in place of saving it, and may fetch nothing but scripts.
// So the build puts each notebook beside itself as a script, which hands its text to `saveNotebook`.
addEventListener("click", (event) => {
  const link = event.target.closest?.("a.btn-download-source-button[href$='.ipynb']");
  if (!link || location.protocol !== "file:") return;
  event.preventDefault();
  window.saveNotebook = (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.href.split("/").at(-1) }).click();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});

// On a narrow screen, a result must be in view together with the name of its row.
const STATIC = new URL(".", document.currentScript.src);

function stackWideTables() {
  for (const table of document.querySelectorAll("article table:is(.table, .dataframe)")) {
    table.classList.add("table");
    table.classList.remove("stacked");
    if (table.scrollWidth <= table.parentElement.clientWidth + 1 && table.scrollWidth <= table.clientWidth + 1) continue;
    const headings = [...table.querySelectorAll("thead tr:first-child th")].map((heading) => heading.textContent.trim());
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.heading = headings[cell.cellIndex] ?? "";
      cell.classList.toggle("empty", !cell.textContent.trim());
    }
    table.classList.add("stacked");
  }
}

addEventListener("DOMContentLoaded", () => {
  for (const image of document.querySelectorAll("figure.has-narrow img")) {
    // The plot is named as its data is. The figure's id is not its name where a heading has the same.
    const data = image.closest("figure").querySelector("a.download").href;
    const srcset = new URL(data.split("/").pop().replace(/\.tsv$/, "-narrow.png"), STATIC);
    const picture = document.createElement("picture");
    image.replaceWith(picture);
    picture.append(Object.assign(document.createElement("source"), { media: "(max-width: 40rem)", srcset }), image);
    const link = picture.closest("a");
    if (link && matchMedia("(max-width: 40rem)").matches) link.href = srcset;
  }
  stackWideTables();
  // The drawer of contents would stay over the section that was chosen.
  document.querySelector(".bd-sidebar-secondary")?.addEventListener("click", (event) => {
    if (!event.target.closest("a")) return;
    document.querySelectorAll("input.sidebar-toggle").forEach((drawer) => (drawer.checked = false));
  });
});
addEventListener("resize", stackWideTables);
addEventListener("toggle", stackWideTables, true); // a folded cell has no width until it opens

// A link from the verdict names its claim, whose row may lie a screen below the heading that the link leads to.
addEventListener("load", () => {
  for (const link of document.querySelectorAll("table a[href$='#the-claims']")) {
    link.search = new URLSearchParams({ claim: link.textContent.trim() });
  }
  const claim = new URLSearchParams(location.search).get("claim");
  const cell = [...document.querySelectorAll("#the-claims td")].find((each) => each.textContent.trim() === claim);
  cell?.scrollIntoView({ block: "center", behavior: "instant" });
});

// A fold must not hide a search hit, or be left out of a printed page.
function openFolds(selector) {
  for (const fold of document.querySelectorAll(`article ${selector}`)) fold.open = true;
}

addEventListener("beforeprint", () => openFolds("details"));
addEventListener("DOMContentLoaded", () => {
  // Sphinx marks the hits a moment later.
  const marking = new MutationObserver(() => openFolds("details:has(.highlighted)"));
  marking.observe(document.body, { childList: true, subtree: true });
});
