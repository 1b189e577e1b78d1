"""Captioned tables and glossed translations, as HTML in which all text is escaped."""

import base64
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from html import escape

import pandas as pd
from IPython.display import display

from paradox.book.prose import credited
from paradox.languages.language import PUNCTUATION, gloss
from paradox.names import label
from paradox.text.sentences import draw

TABLE_TYPE = "application/vnd.paradox.table+json"
_MARKED = "background:rgba(222,143,5,.3);border-radius:3px;"


class Html(str):
    """Text that a notebook shows as HTML."""

    parts: dict[str, object] | None = None  # of a table

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return {TABLE_TYPE: self.parts} if self.parts else {}

    def _repr_html_(self) -> str:
        # Keeps MathJax in JupyterLab from reading two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{self}</div>'

    def __repr__(self) -> str:
        return " ".join(re.sub("(?s)<style.*?</style>|<[^>]+>", " ", self).split())


def table(
    frame: pd.DataFrame,
    caption: str,
    decimals: int = 2,
    name: str = "",
    links: Mapping[str, str] | None = None,
) -> Html:
    """Show a captioned table. The book numbers it, refers to it by its `name`, and `links` those cells."""
    caption = credited(caption)
    frame = frame.assign(
        **{key: frame[key].map(label) for key in ("condition", "data", "label") if key in frame}
    )
    if "warning" in frame:  # a chapter writes no files
        frame["warning"] = frame["warning"].str.replace(r", from line [\d,]+ of source\.txt", "", regex=True)
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    cells = frame.astype(object).map(_text, decimals=decimals).rename(columns=_text)
    sides = [
        {"selector": f".col{n}", "props": "text-align:left"} for n in range(len(numeric)) if not numeric[n]
    ]
    styled = cells.style.hide().set_caption(escape(caption)).set_table_styles(sides)
    styled.format(lambda cell: escape(cell).replace("\n", "<br>")).format_index(escape="html", axis=1)
    unique = f"{draw(caption, name):.9f}"[2:]  # pandas' own is random, and a build must repeat
    shown = Html(styled.to_html(table_uuid=unique, table_attributes='class="dataframe"'))
    shown.parts = {"name": name, "caption": caption, "numeric": numeric, "links": links or {}}
    shown.parts |= {"head": list(cells), "body": cells.to_numpy().tolist()}
    return shown


def of_rates(summary: pd.DataFrame, caption: str, name: str = "") -> Html:
    """Show rates with any `warning`. A lone `system` is named last, so that a phone shows the rate."""
    if summary["system"].nunique() == 1:
        summary = summary[[*summary.columns.drop("system"), "system"]]
    if not summary["warning"].any():
        summary = summary.drop(columns="warning")
    return table(summary, caption, name=name)


def side_by_side(rates: pd.DataFrame, caption: str, name: str = "") -> Html:
    """Show a row for each `condition` and `data`, and a column for each `series`, with any `low high`."""
    text = [
        _text(row.value) + (f" ({_text(row.low)}\u2060–\u2060{_text(row.high)})" if pd.notna(row.low) else "")
        for row in rates.itertuples()
    ]
    wide = rates.assign(text=text).pivot_table("text", ["condition", "data"], "series", "first", sort=False)
    rows = list(dict.fromkeys(zip(rates["condition"], rates["data"], strict=True)))
    ours_first = sorted(rates["series"].unique(), key=lambda series: series.startswith("paper, "))
    return table(wide.loc[rows, ours_first].reset_index(), caption, name=name)


def glossed(
    pairs: Sequence[tuple[str, str]], glosses: Mapping[str, str], caption: str, mark: bool = True
) -> Html:
    """Show each source above its translation, glossed word by word. A pair's differences are marked."""
    sources, targets = ([pair[side].split() for pair in pairs] for side in (0, 1))
    blocks = []
    for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
        other = 1 - index if mark and len(pairs) == 2 else index
        english = " ".join(
            f'<span style="{style}">{escape(word)}</span>' for word, style in _marks(source, sources[other])
        )
        columns = "".join(
            f'<span style="display:inline-block;margin:0 .3em .2em 0;padding:0 .15em;{style}">'
            f"<i>{escape(word)}</i><br><small>{escape(gloss(word, glosses) or '?')}</small></span>"
            for word, style in _marks(target, targets[other])
        )
        rule = "border-left:3px solid #0173b2;padding-left:.8em;margin:.7em 0"
        blocks.append(f'<div style="{rule}"><div><b>{english}</b></div><div>{columns}</div></div>')
    if not all(gloss(word, glosses) for target in targets for word in target):
        caption += " A question mark stands under a word that the glossary lacks, or that does not exist."
    return Html(f'{"".join(blocks)}<p style="font-size:.9em">{escape(credited(caption))}</p>')


def unglossed(pairs: pd.DataFrame, glosses: Mapping[str, str]) -> pd.Series:
    """Count the words in each pair's two translations that have no gloss."""
    words = (pairs["translation"] + " " + pairs["variant_translation"]).str.split()
    return words.map(lambda row: sum(not gloss(word, glosses) for word in row))


def glue(table: pd.DataFrame, name: str = "summary") -> None:
    """Keep a table in the executed notebook, unrounded, as a scrapbook scrap.

    This writes what `scrapbook.glue` would. Importing that library takes over a third of a short chapter.
    """
    parquet = base64.b64encode(table.reset_index(drop=True).to_parquet()).decode()
    scrap = {"name": name, "data": parquet, "encoder": "pandas", "version": 1}
    about = {"scrapbook": {"name": name, "data": True, "display": False}}
    display({"application/scrapbook.scrap.pandas+json": scrap}, metadata=about, raw=True)


def _marks(words: list[str], other: list[str]) -> list[tuple[str, str]]:
    """Pair each word with its CSS style: marked if `other` lacks it there."""
    bare = [[word.strip(PUNCTUATION) or word for word in each] for each in (words, other)]
    first, second = (words, other) if bare[0] == bare[1] else bare  # punctuation counts if nothing else does
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    shared = {index for start, _, size in blocks for index in range(start, start + size)}
    return [(word, "" if index in shared else _MARKED) for index, word in enumerate(words)]


def _text(value: object, decimals: int = 2) -> str:
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_float(value):
        return re.sub(r"^-(?=[0.]+$)", "", f"{value:.{decimals}f}").replace("-", "−")  # never −0.00
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)
