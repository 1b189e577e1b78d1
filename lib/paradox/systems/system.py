"""What every kind of translation system looks like to the rest of the package."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from paradox.errors import ToolError


@dataclass(frozen=True)
class System:
    name: str
    function: Callable[[list[str]], Sequence[str]]
    settings: dict[str, Any]  # for the signature of a run
    desk_trained: bool = False  # on the desk corpus, which holds most of the paper's natural items

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """One translation a sentence, in order, or an error."""
        if not sentences:
            return []
        output = self.function(list(sentences))
        if isinstance(output, str) or not isinstance(output, Iterable):
            raise ToolError(
                f"{self.name} returned a {type(output).__name__}. It must return a list of strings."
            )
        translations = list(output)
        if len(translations) != len(sentences):
            raise ToolError(
                f"{self.name} returned {len(translations)} translations for {len(sentences)} sentences. "
                "It must return one for each, an empty one if need be, and nothing else."
            )
        for number, translation in enumerate(translations, 1):
            if not isinstance(translation, str):
                raise ToolError(f"{self.name} returned {translation!r} for sentence {number}, not a string.")
        return translations
