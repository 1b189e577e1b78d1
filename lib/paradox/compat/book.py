"""Functions that the released notebooks call, and the chapters no longer do."""

import pandas as pd

from paradox.book.prose import rate
from paradox.book.verdicts import CLAIMS, Wording, wording
from paradox.evaluation import published


def versus(first: pd.Series, second: pd.Series, where: str) -> str:
    """The first rate, and a sentence on how it compares. "Clearly" means that the intervals are apart."""
    if pd.isna(first["value"]) or pd.isna(second["value"]):
        return f"{rate(first)}."
    other = f"the {second['value']:.2f} {where}"
    if f"{first['value']:.2f}" == f"{second['value']:.2f}":
        return f"{rate(first)}. That is level with {other}."
    direction = "below" if first["value"] < second["value"] else "above"
    if first["high"] < second["low"] or second["high"] < first["low"]:
        return f"{rate(first)}. That is clearly {direction} {other}."
    doubt = "an interval is missing" if pd.isna(first["low"] + second["low"]) else "the intervals overlap"
    return f"{rate(first)}. That is {direction} {other}, but {doubt}."


def translation() -> Wording:
    """Return the claims of Dankers, Bruni and Hupkes, each with the means that they published."""
    rates = published.table("consistency")
    full = rates[rates["size"] == "full"].set_index(["condition", "data"])["value"]
    by_size = rates.groupby("size", sort=False)["value"].mean()
    ends = published.rates("idioms").pivot(index="size", columns="data", values="value")
    course = published.table("literal").groupby(["size", "epoch"], sort=False)["value"].mean()["medium"]
    errors = (
        published.table("labels")
        .set_index(["test", "label", "size"])["value"]
        .sort_index()["systematicity", "target_error"]
    )

    def path(*values: float) -> str:
        return " → ".join(f"{value:.2f}" for value in values)

    def against(first: float, second: float) -> str:
        return f"{first:.2f} against {second:.2f}"

    return {
        "distant": (
            "Small changes upset distant translations",
            f"{1 - full['s1_prime'].mean():.2f} inconsistent",
        ),
        "s3": ("S3 hurts more than S1′", against(full["s3"].mean(), full["s1_prime"].mean())),
        "data": ("Consistency rises with data", path(*by_size[["small", "medium", "full"]])),
        "synthetic": (
            "Synthetic data overstates it",
            against(
                *(
                    full[["s1_prime", "s3", "sentence", "synonym"]][:, data].mean()
                    for data in ("synthetic", "natural")
                )
            ),
        ),
        "synonym": (
            "A synonym is steadier than its sentence",
            against(full["synonym"].mean(), full["sentence"].mean()),
        ),
        "phases": (
            "Idioms go through three phases",
            path(course.iloc[0], course.max(), course.iloc[-1]) + " (medium)",
        ),
        "literal": (
            "Literalness at the end falls with data",
            path(*ends.mean(axis=1)[["small", "medium", "full"]]),
        ),
        "natural": (
            "Natural contexts are less literal",
            against(*ends.loc["full", ["natural", "synthetic"]]),
        ),
        "unsupportive": ("Unsupportive contexts are almost all literal", "close to 1"),
        "rephrasing": ("Errors give way to rephrasing", "errors " + path(errors["small"], errors["full"])),
    }


def representations() -> Wording:
    """Return the claims of McCoy et al. and of Andreas, each with its paper's finding."""
    return {
        key: words for key, words in wording().items() if CLAIMS.at[key, "chapter"] in ("08_tpdn", "09_tre")
    }
