"""Does a system know an idiom's keyword at all? If not, its translations can never count as literal."""

import functools

import pandas as pd

from paradox.languages import Language
from paradox.scoring.keywords import find_keyword
from paradox.scoring.paper import literal_keyword
from paradox.suites import generated
from paradox.systems.system import System
from paradox.text.unwrapping import unwrap


def keyword_controls(system: System, language: Language, rules: str) -> pd.DataFrame:
    """Translate each control: `word source translation`, and whether that shows the keyword is `known`."""
    idioms = generated.idioms(language)
    idioms = idioms[idioms["idiom"].isin(language.idioms) & (idioms["control"] != "")]
    table = pd.DataFrame({"word": idioms["idiom"], "source": idioms["control"]})
    table["translation"] = unwrap(system.translate(english := list(table["source"])), english).translations
    find = literal_keyword if rules == "paper" else functools.partial(find_keyword, language=language.code)
    return table.assign(
        known=[bool(find(row.translation, language.idioms[row.word])) for row in table.itertuples()]
    )
