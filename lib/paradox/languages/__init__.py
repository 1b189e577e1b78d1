"""All that is particular to a target language, as data."""

from pathlib import Path

from paradox.errors import InputError
from paradox.languages.language import FORMAT, Language, read_language
from paradox.languages.table import read_word_table
from paradox.text.files import read_bytes

__all__ = ["FORMAT", "Language", "load"]
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}


def load(language: str | Path, encoding: str = "") -> Language:
    """Read a built-in language by its code, a JSON file in the same form, or a word table."""
    path = BUILT_IN.get(str(language), Path(language))
    if not path.is_file():
        raise InputError(
            f"Unknown language {str(language)!r}. Give {', '.join(BUILT_IN)}, a word table or a JSON file."
        )
    if path.suffix == ".json" or read_bytes(path).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return read_language(path)
    return read_word_table(path, {code: read_language(each) for code, each in BUILT_IN.items()}, encoding)
