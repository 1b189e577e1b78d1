"""What a language model is told: an instruction, and any system prompt and examples before it."""

from collections.abc import Sequence
from pathlib import Path

from paradox.errors import InputError, is_text
from paradox.io.files import read_bytes
from paradox.io.tables import parse_pairs
from paradox.languages.codes import iso
from paradox.systems.system import Options
from paradox.text.sentences import normalise

Examples = Sequence[Sequence[str]] | str | Path

PROMPT = "Translate this {source} text into {language}. Answer with the translation alone.\n\n{}"
COMPLETION = "{source}: {}\n{language}:"
MOST_EXAMPLES = 1000  # each is read again for every sentence


def example_pairs(examples: Examples, encoding: str = "") -> tuple[tuple[str, str], ...]:
    """Check pairs of an English sentence and its translation, or read a file of them."""
    if isinstance(examples, str | Path):
        examples = parse_pairs(read_bytes(Path(examples)), examples, encoding)
    if len(examples) > MOST_EXAMPLES:
        raise InputError(f"There are {len(examples):,} examples, and the limit is {MOST_EXAMPLES:,}.")
    for pair in examples:
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and all(map(is_text, pair))):
            raise InputError(f"An example must be a sentence and its translation; found {pair!r}.")
    return tuple((normalise(english), normalise(translation)) for english, translation in examples)


def chat_prompt(options: Options) -> str:
    """Return what a chat model is asked, with {} for the sentence."""
    return options.prompt or _with_languages(PROMPT, options)


def completion_prompt(options: Options) -> str:
    """Return the text that any other language model continues, with {} for the sentence."""
    return options.prompt or _with_languages(COMPLETION, options)


def _with_languages(prompt: str, options: Options) -> str:
    return prompt.format("{}", source=iso(options.source_language).name, language=iso(options.language).name)


def conversation(sentence: str, prompt: str, options: Options) -> list[dict[str, str]]:
    """Return the messages for one sentence. The examples are earlier turns."""
    messages = []
    if options.system_prompt:
        messages.append({"role": "system", "content": options.system_prompt})
    for english, translation in options.examples:
        messages.append({"role": "user", "content": prompt.replace("{}", english)})
        messages.append({"role": "assistant", "content": translation})
    return [*messages, {"role": "user", "content": prompt.replace("{}", sentence)}]


def document(sentence: str, prompt: str, options: Options) -> str:
    """Return the same as one text to continue, with a paragraph for each example."""
    paragraphs = [options.system_prompt] if options.system_prompt else []
    gap = "" if prompt[-1].isspace() else " "
    for english, translation in options.examples:
        paragraphs.append(prompt.replace("{}", english) + gap + translation)
    return "\n\n".join([*paragraphs, prompt.replace("{}", sentence)])
