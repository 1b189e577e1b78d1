"""The English that a page puts under each translated word."""

from pathlib import Path

from paradox.languages import Language
from paradox.text.files import read_json


def glosses(language: Language) -> dict[str, str]:
    """Return a language's glosses and, for Dutch, those of everyday words too, which no rule reads."""
    if language.code != "nl":
        return language.glosses
    return language.glosses | read_json(Path(__file__).with_name("glosses.json"), 1)["glosses"]
