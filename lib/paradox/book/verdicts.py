"""The claims of the three papers as tables: the evidence for each in its chapter, and the verdict on all."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from paradox.book import prose, tables
from paradox.findings import tpdn
from paradox.findings.verdict import Part, verdict
from paradox.io.files import read_table
from paradox.results import published

Claims = Mapping[str, Sequence[Part]]
Wording = dict[str, tuple[str, str]]  # for each claim, what it says and what its paper found
# `chapter` has the evidence, under the heading "The claims". `finding` stands where a paper has no number.
CLAIMS = read_table(Path(__file__).with_name("claims.tsv")).set_index("key")
FINDINGS = read_table(Path(__file__).with_name("findings.tsv")).set_index("key")["claim"]  # beyond the papers


def wording() -> Wording:
    """Return each claim with its paper's finding.

    That is empty where the authors' runs go through our rule.
    """
    digits = published.table("digits").set_index(["task", "encoder", "decoder"]).sort_index()
    uni, tre = digits.xs(("uni", "uni"), level=[1, 2]), published.table("tre").set_index("what")["value"]
    compounds = -tre[tre.index.str.startswith("context")]
    reverse, interleave = uni.eval("rtl - ltr")["reverse"], uni.eval("bi - ltr")["interleave"]
    errors = published.table("labels").query("test == 'systematicity' and label == 'target_error'")
    before, after = errors.set_index("size")["value"][["small", "full"]]
    schemes = {"bi": "bidirectional", "ltr": "left-to-right", "rtl": "right-to-left"}
    numbers = {
        "rephrasing": f"The share of errors falls from {before:.2f} to {after:.2f}",
        "approximates": f"{uni.bi['autoencode']:.2f} and {digits.tree['autoencode', 'tree', 'tree']:.2f}",
        "bidirectional": ", ".join(f"{name} {uni[key]['autoencode']:.2f}" for key, name in schemes.items()),
        "task": f"{reverse:+.2f}, {interleave:+.2f} and {uni.bow['sort']:.2f}",
        "decoder": f"{pd.Series(tpdn.decoder_effect(digits)).mean():+.2f}",
        "information": f"{tre['before the best round']:+.2f}",
        "compounds": f"{compounds.min():+.2f} to {compounds.max():+.2f}",
        "gap": f"{tre['gap, all runs']:+.2f} and {tre['gap, good runs']:+.2f}",
    }
    return {row.Index: (row.claim, numbers.get(row.Index, row.finding)) for row in CLAIMS.itertuples()}


def evidence(chapter: str, ours: Claims, authors: Claims | None = None) -> tables.Html:
    """Show every quantity behind the claims of one chapter, with its two standard errors."""
    rows: list[tuple[object, ...]] = []
    words = wording()
    for key in CLAIMS.index[CLAIMS["chapter"] == chapter]:
        for whose, claims in (("ours", ours), ("the paper's", authors or {})):
            for part in _measured(claims, key):
                errors = part.estimate.sampling, part.estimate.seeds
                rows.append((words[key][0], whose, part.what, _estimate(part), *errors))
        if words[key][1]:
            rows.append((words[key][0], "the paper's", "what it reports", words[key][1], None, None))
    shown = pd.DataFrame(rows, columns=["claim", "whose", "quantity", "estimate", "SE, items", "SE, seeds"])
    shown.loc[shown["claim"].duplicated(), "claim"] = ""
    caption = "Recorded: what each claim rests on, with 95% intervals, beside the paper's evidence."
    if authors:
        caption += " A size such as 336k counts training pairs, and SE stands for standard error."
    shown = shown if authors else shown.iloc[:, :4]
    return tables.table(shown, caption, 3, f"table-claims-{chapter[:2]}")


def table(
    claims: Claims,
    wording: Wording,
    caption: str,
    name: str = "",
    authors: Claims | None = None,
    linked: bool = False,
) -> tables.Html:
    """Show each claim's verdict, and that on the `authors`' runs. If `linked`, it leads to its evidence."""
    rows = []
    for key in [key for key in claims if key in wording]:
        (claim, finding), theirs = wording[key], _measured(authors or {}, key)
        row = {"claim": claim, "outcome": verdict(claims[key]), "ours": _lines(claims[key]) or "not measured"}
        if authors:
            row["on their runs"] = verdict(theirs) if theirs else "no runs"
        rows.append(row | {"the paper's": _lines(theirs) or finding})
    shown = pd.DataFrame(rows)
    shown = shown.loc[:, shown.ne("").any()]
    links = {row.claim: f"{row.chapter}.ipynb#the-claims" for row in CLAIMS.itertuples() if linked}
    return tables.table(shown, caption, name=name, links=links)


def findings(claims: Claims, name: str, sampled: str) -> tables.Html:
    """Show the verdict on claims of our own. Their intervals cover the choice of what was `sampled`."""
    rows = [(FINDINGS[key], verdict(parts), _lines(parts)) for key, parts in claims.items()]
    caption = f"Recorded: our own claims, with 95% intervals that cover the choice of {sampled}."
    return tables.table(pd.DataFrame(rows, columns=["claim", "outcome", "evidence"]), caption, name=name)


def numbers(claims: Claims) -> pd.DataFrame:
    """Return a row for each quantity of each claim, unrounded: `claim verdict quantity value low high`."""
    rows = [
        (key, verdict(parts), part.what, part.estimate.value, part.estimate.low, part.estimate.high)
        for key, parts in claims.items()
        for part in parts
    ]
    return pd.DataFrame(rows, columns=["claim", "verdict", "quantity", "value", "low", "high"])


def tally(claims: Claims, wording: Wording) -> str:
    """Count the verdicts in a sentence, and name the claims that fail."""
    found = {key: verdict(parts) for key, parts in claims.items()}
    counts = []
    for kind, plural in (("holds", "hold"), ("fails", "fail"), ("is undecided", "are undecided")):
        number = list(found.values()).count(kind.removeprefix("is "))
        counts.append(f"{number} {kind if number == 1 else plural}")
    text = f"Of these {len(found)} claims, **{counts[0]}, {counts[1]}, and {counts[2]}**."
    if failed := [wording[key][0] for key in found if found[key] == "fails"]:
        text += f" This fails: {prose.listing(failed)}."
    return text


def undecided(ours: Claims, authors: Claims, wording: Wording) -> str:
    """Say of each undecided quantity whether our interval excludes an effect as large as the paper's."""
    sentences = []
    for key in (key for key in ours if verdict(ours[key]) == "undecided"):
        for own, theirs in zip(ours[key], _measured(authors, key), strict=False):
            if own.verdict == "undecided" and not own.doubt and pd.notna(own.estimate.high):
                verb = "excludes" if own.estimate.high < theirs.estimate.value else "leaves room for"
                sentences.append(
                    f"For *{wording[key][0]}*, our interval reaches up to {own.estimate.high:+.2f}, "
                    f"which {verb} an effect as large as the paper's {theirs.estimate.value:+.2f}."
                )
    return " ".join(sentences).replace(" -", " −")


def _measured(claims: Claims, key: str) -> list[Part]:
    return [part for part in claims.get(key, []) if pd.notna(part.estimate.value)]


def _lines(parts: Sequence[Part]) -> str:
    return "\n".join(f"{part.what}: {_estimate(part)}" for part in parts)


def _estimate(part: Part) -> str:
    on_the_threshold = part.threshold in (round(part.estimate.low, 2), round(part.estimate.high, 2))
    text = prose.estimate(part.estimate, signed=part.threshold <= 0, decimals=3 if on_the_threshold else 2)
    if part.threshold:
        text += f", against a threshold of {part.threshold:.2g}".replace("-", "−")
    return f"{text} [{part.doubt}]" if part.doubt else text
