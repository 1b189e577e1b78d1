"""All that is particular to a target language, as data."""

from pathlib import Path

from paradox.errors import InputError
from paradox.io.files import read_bytes
from paradox.languages import codes
from paradox.languages.language import FORMAT, Language, read_language
from paradox.languages.table import read_word_table

__all__ = ["FORMAT", "Language", "load"]
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}


def load(language: str | Path, encoding: str = "") -> Language:
    """Read a built-in language by its code, a JSON file in the same form, or a word table.

    Any other ISO 639 code gives a language without word lists.
    """
    path = BUILT_IN.get(str(language), Path(language))
    if not path.is_file():
        if not str(language).replace("-", "").isalpha():
            raise InputError(
                f"There is no file {language}. Give an ISO 639 code, a word table or a JSON file."
            )
        code = codes.shortest(str(language))
        return read_language(BUILT_IN[code]) if code in BUILT_IN else Language(code)
    if path.suffix == ".json" or b"{" in read_bytes(path)[:8]:
        return read_language(path)
    return read_word_table(path, {code: read_language(each) for code, each in BUILT_IN.items()}, encoding)


def with_lists(language: str | Path, encoding: str = "") -> Language:
    """Load a language for the paper's tests, which need its word lists."""
    if not (loaded := load(language, encoding)).conjunction:
        raise InputError(
            f"The paper's tests need word lists, which {loaded.code} lacks. Give {', '.join(BUILT_IN)} or "
            "a word table, or test your own sentences with --text."
        )
    return loaded
