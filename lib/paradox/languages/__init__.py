"""All that is particular to a target language, as data."""

from pathlib import Path

from paradox.errors import InputError
from paradox.languages.language import FORMAT, Language, read_language
from paradox.languages.table import read_word_table
from paradox.text.encodings import as_utf8
from paradox.text.files import read_bytes

__all__ = ["FORMAT", "Language", "load"]
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}


def load(language: str | Path) -> Language:
    """Read a built-in language by its code, a JSON file in the same form, or a word table."""
    path = BUILT_IN.get(str(language), Path(language))
    if not path.is_file():
        raise InputError(
            f"Unknown language {str(language)!r}. Give {', '.join(BUILT_IN)}, a word table or a JSON file."
        )
    if path.suffix == ".json":
        return read_language(path)
    data = as_utf8(read_bytes(path), path, saved=True)
    if data.lstrip().startswith(b"{"):
        return read_language(path)
    return read_word_table(data, path, {code: read_language(each) for code, each in BUILT_IN.items()})
