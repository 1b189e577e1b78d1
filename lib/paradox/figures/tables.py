"""Captioned tables and glossed translations, as HTML in which all text is escaped."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from html import escape

import pandas as pd

from paradox.figures.labels import label

TABLE_TYPE = "application/vnd.paradox.table+json"
_MARKED = "background:rgba(222,143,5,.3);border-radius:3px;"
_PUNCTUATION = ".,;:!?\"'“”‘’()"


class Html(str):
    """Text that a notebook shows as HTML."""

    parts: dict[str, object] | None = None  # of a table

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return {TABLE_TYPE: self.parts} if self.parts else {}

    def _repr_html_(self) -> str:
        # Keeps MathJax in JupyterLab from reading two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{self}</div>'

    def __repr__(self) -> str:
        return " ".join(re.sub("<[^>]+>", " ", self).split())


def table(frame: pd.DataFrame, caption: str, decimals: int = 2, name: str = "") -> Html:
    """The book numbers it, and can refer to it by its `name`."""
    frame = frame.assign(
        **{each: frame[each].map(label) for each in ("condition", "data", "label") if each in frame}
    )
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    head, *body = (
        [_text(value, decimals) for value in row] for row in (frame.columns, *frame.itertuples(index=False))
    )

    def row(tag: str, cells: list[str]) -> str:
        sides = ("right" if each else "left" for each in numeric)
        lines = (escape(cell).replace("\n", "<br>") for cell in cells)
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align:{side}">{text}</{tag}>'
                for side, text in zip(sides, lines, strict=True)
            )
        )

    shown = Html(
        '<table class="dataframe" style="width:100%;table-layout:auto">'
        f'<caption style="caption-side:top;text-align:left;color:inherit">{escape(caption)}</caption>'
        f"<thead>{row('th', head)}</thead><tbody>{''.join(row('td', each) for each in body)}</tbody></table>"
    )
    shown.parts = {"name": name, "caption": caption, "numeric": numeric, "head": head, "body": body}
    return shown


def side_by_side(rates: pd.DataFrame, caption: str, name: str = "") -> Html:
    """A row for each `condition` and `data`, and a column for each `series`, with any `low high`."""
    text = [
        _text(row.value) + (f" ({row.low:.2f}\u2060–\u2060{row.high:.2f})" if pd.notna(row.low) else "")
        for row in rates.itertuples()
    ]
    wide = rates.assign(text=text).pivot_table("text", ["condition", "data"], "series", "first", sort=False)
    rows = list(dict.fromkeys(zip(rates["condition"], rates["data"], strict=True)))
    return table(wide.loc[rows, list(rates["series"].unique())].reset_index(), caption, name=name)


def glossed(
    pairs: Sequence[tuple[str, str]], glosses: Mapping[str, str], caption: str, mark: bool = True
) -> Html:
    """Each source above its translation, glossed word by word. In a pair, differing words are marked."""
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
    return Html(f'{"".join(blocks)}<p style="font-size:.9em">{escape(caption)}</p>')


def gloss(word: str, glosses: Mapping[str, str]) -> str | None:
    bare = word.strip(_PUNCTUATION).lower()
    return glosses.get(bare) if bare else word


def _marks(words: list[str], other: list[str]) -> list[tuple[str, str]]:
    bare = [[word.strip(_PUNCTUATION) or word for word in each] for each in (words, other)]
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
        return re.sub(r"^-(?=[0.]+$)", "", f"{value:.{decimals}f}")  # never -0.00
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)
