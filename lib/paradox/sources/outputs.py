"""Published translations: of WMT24 (Kocmi et al. 2024) and WinoMT (Stanovsky et al. 2019)."""

from paradox.sources.download import catalogue, fetch_file
from paradox.text.characters import plain_characters
from paradox.text.files import split_lines
from paradox.text.sentences import normalise


def systems(language: str) -> list[str]:
    """Return the systems whose output in that language is published."""
    start = "winomt-" if language == "nl" else f"wmt24-{language}-output-"
    return [name.removeprefix(start) for name in catalogue() if name.startswith(start)]


def lines(system: str, language: str) -> list[tuple[str, str]]:
    """Return each English line with the system's translation. Some lines come twice."""
    if language == "nl":
        pairs = [line.partition(" ||| ")[::2] for line in _read(f"winomt-{system}")]
    else:
        files = f"wmt24-{language}-sources", f"wmt24-{language}-output-{system}"
        pairs = list(zip(*map(_read, files), strict=True))
    return [(plain_characters(normalise(english)), translation) for english, translation in pairs]


def _read(name: str) -> list[str]:
    return split_lines(fetch_file(name), name)
