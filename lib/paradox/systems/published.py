"""The published output of a system of WMT24 or WinoMT, to stand beside one's own on the same sentences."""

from paradox.errors import InputError
from paradox.io import datasets
from paradox.systems.system import Kind, Options, System


def make(name: str, system: str, options: Options) -> System:
    """Make the system `published:system`."""
    if system not in (known := datasets.published_systems(options.language)):
        choice = ", ".join(known) or "the language es, cs or nl"
        raise InputError(f"There is no {name} in {options.language}. Give {choice}.")
    translations = dict(datasets.published_lines(system, options.language))

    def translate(sentences: list[str]) -> list[str]:
        if not translations.keys() >= set(sentences):
            raise InputError(f"{name} has only the sentences of its own suite. Give --suite wmt24 or winomt.")
        return [translations[each] for each in sentences]

    return System(name, translate, {"kind": "published"}, can_repeat=False)


KIND = Kind(make)
