"""A language model: what it is told, and how a decoder-only one from Hugging Face is run."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

from paradox.errors import InputError, is_text
from paradox.io.files import read_bytes
from paradox.io.tables import parse_pairs
from paradox.languages.codes import iso, shortest
from paradox.systems import model
from paradox.systems.model import LONGEST_INPUT, Batch, Engine, Pieces, max_output_length
from paradox.systems.system import Options
from paradox.systems.tokenizer import load_tokenizer
from paradox.text.sentences import normalise

Examples = Sequence[Sequence[str]] | str | Path

# What a chat model is asked, and the text that any other language model continues.
PROMPT = "Translate this {source} text into {language}. Answer with the translation alone.\n\n{}"
COMPLETION = "{source}: {}\n{language}:"
MOST_EXAMPLES = 1000  # each is read again for every sentence

BATCH = {"cpu": 16, "cuda": 64}  # hypotheses at once, which is sentences times the beam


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


def prompt_of(options: Options, default: str = PROMPT) -> str:
    """Return the user's prompt, or else the `default` in their languages. It has {} for the sentence."""
    if options.prompt:
        return options.prompt
    return default.format("{}", source=iso(options.source_language).name, language=iso(options.language).name)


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


class Prompter:
    """Puts a sentence in its prompt, and reads the reply."""

    def __init__(self, name: str, folder: Path, options: Options) -> None:
        self.tokenizer, self.options = load_tokenizer(folder), options
        self.is_chat = bool(self.tokenizer.chat_template)
        # TranslateGemma's template is given the two languages, and words the instruction itself.
        self.takes_languages = "source_lang_code" in str(self.tokenizer.chat_template)
        if self.takes_languages:
            self.prompt = options.prompt or "{}"
        else:
            self.prompt = prompt_of(options, PROMPT if self.is_chat else COMPLETION)
        added = self.tokenizer.added_tokens_decoder.values()
        self.special = {*self.tokenizer.all_special_tokens, *(each.content for each in added if each.special)}
        self.special_text = re.compile("|".join(map(re.escape, self.special)) or "(?!)")
        try:
            whole = self.text("{}")
        except jinja2.TemplateError as error:
            raise InputError(f"The chat template of {name} refuses this conversation: {error}") from None
        mode = "chat" if self.is_chat else "completion"
        self.settings = {"mode": mode, "prompt": self.prompt, **options.prompt_settings(), "input": whole}

    def text(self, sentence: str) -> str:
        """Return all that the model reads for this sentence."""
        if self.is_chat:
            messages = conversation(sentence, self.prompt, self.options)
            return self._rendered(messages, add_generation_prompt=True)
        return document(sentence, self.prompt, self.options)

    def encode(self, sentence: str) -> Pieces:
        # A sentence that spells a special token must not end its own turn.
        sentence = self.special_text.sub(lambda token: f"{token[0][0]} {token[0][1:]}", sentence)
        # A chat template writes its own start mark.
        ids = self.tokenizer.encode(self.text(sentence), add_special_tokens=not self.is_chat, verbose=False)
        return list(self.tokenizer.convert_ids_to_tokens(ids))

    def encode_target(self, translation: str) -> Pieces:
        if not self.is_chat:
            translation = f"{'' if self.prompt[-1].isspace() else ' '}{translation}\n"
        return list(self.tokenizer.tokenize(translation))

    def decode(self, pieces: Pieces) -> str:
        text = self.tokenizer.decode(self.tokenizer.convert_tokens_to_ids(pieces), skip_special_tokens=True)
        if not self.is_chat:
            text = text.partition("\n")[0]
        return str(text.strip())

    def end_of_turn(self) -> list[int]:
        """Return the special token with which the template ends a reply. Not every model declares it."""
        if not self.is_chat:
            return []
        turns = [{"role": "user", "content": "Question"}, {"role": "assistant", "content": "Reply"}]
        ending = self.special_text.findall(self._rendered(turns).rpartition("Reply")[2])
        return list(self.tokenizer.convert_tokens_to_ids(ending[:1]))

    def _rendered(self, messages: list[dict[str, Any]], **how: bool) -> str:
        if self.takes_languages:
            source, target = map(shortest, (self.options.source_language, self.options.language))
            part = {"type": "text", "source_lang_code": source, "target_lang_code": target}
            for message in messages:
                if message["role"] == "user":
                    message["content"] = [part | {"text": message["content"]}]
        # Reasoning would take many times the tokens of the translation.
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, enable_thinking=False, **how))


def engine(network: Any, codec: Prompter, options: Options, decoding: dict[str, Any]) -> Engine:
    """Make the engine of a loaded network. `decoding` goes to transformers' `generate`."""
    import torch
    from transformers import StoppingCriteriaList, StopStringCriteria

    tokenizer, device = codec.tokenizer, network.device.type
    declared = network.generation_config.eos_token_id
    ends = [*(declared if isinstance(declared, list) else [declared]), tokenizer.eos_token_id]
    ends = [each for each in dict.fromkeys(ends + codec.end_of_turn()) if each is not None]
    if not ends:
        raise InputError(f"{network.name_or_path} has no token that ends a text. Set its eos_token_id.")
    stopping = {"eos_token_id": ends, "pad_token_id": ends[0]}
    if not codec.is_chat:
        stopping["stopping_criteria"] = StoppingCriteriaList([StopStringCriteria(tokenizer, "\n")])
    prompt_length = len(codec.encode(""))

    def longest_output(input_length: int) -> int:
        # Twice a translator's limit: the subwords are made for English, and a reply may have a preface.
        return 2 * max_output_length(max(input_length - prompt_length, 1))

    def reply(ids: list[int]) -> Pieces:
        end = next((place for place, each in enumerate(ids) if each in ends), len(ids))
        return [piece for piece in tokenizer.convert_ids_to_tokens(ids[:end]) if piece]

    def search(batches: list[Batch], beam: int, n: int) -> Iterator[list[Pieces]]:
        for inputs, limit in model.in_smaller_batches(batches, max(BATCH[device] // beam, 4)):
            ids, mask = _left_padded([tokenizer.convert_tokens_to_ids(pieces) for pieces in inputs])
            rows = network.generate(
                input_ids=torch.tensor(ids, device=device),
                attention_mask=torch.tensor(mask, device=device),
                num_beams=beam,
                num_return_sequences=n,
                max_new_tokens=limit,
                max_length=None,
                **stopping,
                **decoding,
            )  # (sentences * n, input length + reply length)
            found = [reply(row) for row in rows[:, len(ids[0]) :].tolist()]
            yield from (found[index : index + n] for index in range(0, len(found), n))

    @model.pair_by_pair
    @torch.no_grad()
    def score(pieces: Pieces, translation: str) -> float:
        ids = tokenizer.convert_tokens_to_ids(codec.encode_target(translation))
        if codec.is_chat:
            ids += codec.end_of_turn() or ends[:1]
        whole = torch.tensor([tokenizer.convert_tokens_to_ids(pieces) + ids[:-1]], device=device)
        logits = network(whole).logits[0, -len(ids) :].float()  # (reply length, vocabulary)
        return float(logits.log_softmax(-1)[range(len(ids)), ids].sum())

    positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or 2**31
    for longest_input in range(prompt_length + LONGEST_INPUT, prompt_length + 8, -1):
        if longest_input + (options.max_tokens or longest_output(longest_input)) <= positions:
            return Engine(codec, search, score, torch.manual_seed, longest_input, device, longest_output)
    raise InputError(
        f"The prompt takes {prompt_length:,} of the model's {positions:,} tokens, which leaves no room for "
        "a sentence and its translation. Give fewer examples, or a lower max_tokens."
    )


def _left_padded(rows: list[list[int]]) -> tuple[list[list[int]], list[list[int]]]:
    """Return the ids and their attention mask, (sentences, length) each, so that all replies start together.

    A row is padded with its own first token. Any other would count for a repetition penalty.
    """
    length = max(map(len, rows))
    ids = [row[:1] * (length - len(row)) + row for row in rows]
    mask = [[0] * (length - len(row)) + [1] * len(row) for row in rows]
    return ids, mask
