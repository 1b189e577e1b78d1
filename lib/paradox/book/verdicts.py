"""The claims of the three papers in words, with the evidence that each paper gives, as tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from paradox.book import prose
from paradox.figures import tables
from paradox.study import inner_claims, results
from paradox.study.verdict import Part, verdict

Wording = dict[str, tuple[str, str]]  # for each claim, what it says and the paper's evidence


def translation() -> Wording:
    rates = results.published("consistency")
    full = rates[rates["size"] == "full"].set_index(["condition", "data"])["value"]
    by_size = rates.groupby("size", sort=False)["value"].mean()
    ends = results.published_rates("idioms").pivot(index="size", columns="data", values="value")
    course = results.published("literal").groupby(["size", "epoch"], sort=False)["value"].mean()["medium"]
    errors = (
        results.published("labels")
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
    digits = results.published("digits").set_index(["task", "encoder", "decoder"]).sort_index()
    uni, tre = digits.xs(("uni", "uni"), level=[1, 2]), results.published("tre").set_index("what")["value"]
    compounds = -tre[tre.index.str.startswith("context")]
    return {
        "approximates": (
            "Recurrent autoencoders learn tensor products",
            f"{uni.at['autoencode', 'bi']:.2f} and {digits.at[('autoencode', 'tree', 'tree'), 'tree']:.2f}",
        ),
        "bidirectional": (
            "The left-to-right one is mildly bidirectional",
            ", ".join(f"{scheme} {uni.at['autoencode', scheme]:.2f}" for scheme in ("bi", "ltr", "rtl")),
        ),
        "task": (
            "The task decides the roles",
            f"{uni.eval('rtl - ltr')['reverse']:+.2f}, {uni.eval('bi - ltr')['interleave']:+.2f} "
            f"and {uni.at['sort', 'bow']:.2f}",
        ),
        "decoder": (
            "The decoder matters more than the encoder",
            f"{pd.Series(inner_claims.decoder_effect(digits)).mean():+.2f}",
        ),
        "bag": ("Sentence encoders are mostly a bag of words", "no number at hand"),
        "information": (
            "TRE follows the information in a representation",
            f"{tre['before the best round']:+.2f}",
        ),
        "compounds": (
            "Opaque compounds have a higher TRE",
            f"{compounds.min():+.2f} to {compounds.max():+.2f}",
        ),
        "gap": (
            "A lower TRE goes with a smaller generalisation gap",
            f"{tre['gap, all runs']:+.2f} and {tre['gap, good runs']:+.2f}",
        ),
    }


def table(
    claims: Mapping[str, Sequence[Part]], wording: Wording, caption: str, name: str = ""
) -> tables.Html:
    def evidence(part: Part) -> str:
        bar = f", against a bar of {part.bar:g}" * bool(part.bar)
        return f"{part.what}: {prose.estimate(part.estimate, not part.bar)}{bar}" + f" [{part.doubt}]" * bool(
            part.doubt
        )

    rows = [
        (*wording[key], "\n".join(map(evidence, parts)) or "not measured", verdict(parts))
        for key, parts in claims.items()
        if key in wording
    ]
    return tables.table(
        pd.DataFrame(rows, columns=["claim", "the paper", "ours", "verdict"]), caption, name=name
    )


def tally(claims: Mapping[str, Sequence[Part]], wording: Wording) -> str:
    """A sentence that counts the verdicts, and names the claims that fail."""
    found = {key: verdict(parts) for key, parts in claims.items()}
    holds, fails, undecided = (list(found.values()).count(each) for each in ("holds", "fails", "undecided"))
    failing = [wording[key][0] for key, each in found.items() if each == "fails"]
    counts = (
        f"Of these {len(found)} claims, **{holds} hold{'s' * (holds == 1)}, "
        f"{fails} fail{'s' * (fails == 1)}, and {undecided} {'is' if undecided == 1 else 'are'} undecided**."
    )
    return counts + f" What fails: {prose.listing(failing)}." * bool(fails)
