"""label.html, the page on which pairs are labelled."""

from collections.abc import Mapping, Sequence

import pandas as pd

from paradox.figures.pages import render


def labelling_page(
    pairs: pd.DataFrame,
    sample: str,
    language: str,
    categories: Mapping[str, tuple[str, str]],
    allowed: Mapping[str, Sequence[str]],
    rules: Sequence[str],
    glosses: Mapping[str, str],
) -> str:
    """Return the HTML.

    `categories` has each label's meaning and example, and `allowed` each test's labels.
    """
    data = {"sample": sample, "pairs": pairs.to_dict("records"), "allowed": allowed, "glosses": glosses}
    return render("label", data=data, language=language, categories=categories, rules=rules)
