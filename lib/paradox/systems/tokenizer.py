"""A Hugging Face tokeniser, set to go from the source language to the target as its model needs."""

import re
from pathlib import Path
from typing import Any

from paradox.errors import InputError, require_extra
from paradox.languages.codes import iso
from paradox.systems.model import Pieces
from paradox.systems.system import Options

# How each family writes a language: NLLB, M2M, mBART.
_TAGS = ("{three}_[A-Z][a-z]{{3}}", "__{two}__", "{two}_[A-Z]{{2}}")
# NLLB lists a macrolanguage, such as Arabic, under the code of its standard variety.
_STANDARD_VARIETIES = {
    "ara": "arb", "aym": "ayr", "aze": "azj", "fas": "pes", "kur": "kmr", "lav": "lvs", "mlg": "plt",
    "mon": "khk", "msa": "zsm", "nep": "npi", "nor": "nob", "ori": "ory", "orm": "gaz", "pus": "pbt",
    "que": "quy", "sqi": "als", "swa": "swh", "uzb": "uzn", "yid": "ydd",
}  # fmt: skip


class Tokenizer:
    """A translation must start with the pieces in `prefix`. `tasks` are those that a T5 model declares."""

    def __init__(self, name: str, folder: Path, options: Options, tasks: Any = None) -> None:
        require_extra(name, "hf", "transformers")
        self.tokenizer = load_tokenizer(folder)
        vocabulary = {*self.tokenizer.get_vocab(), *getattr(self.tokenizer, "lang_token_to_id", ())}
        source, target = iso(options.source_language), iso(options.language)
        self.prefix, prompt = [], "{}"
        # FSMT and some Marians have a vocabulary for each side, and look any id up in the target's.
        two_sided = hasattr(self.tokenizer, "get_src_vocab")
        self.source_pieces = (
            {id_: piece for piece, id_ in self.tokenizer.get_src_vocab().items()} if two_sided else {}
        )

        def refuse(known: str) -> InputError:
            return InputError(f"{name} does not translate into {target.name}{known}. Set --language.")

        def tags(pattern: str, two: str, three: str) -> list[str]:
            three = f"(?:{three}|{_STANDARD_VARIETIES.get(three, three)})"
            found = filter(re.compile(pattern.format(two=two, three=three)).fullmatch, vocabulary)
            return sorted(found, key=lambda tag: (not tag.endswith("Latn"), tag))[:1]

        reads = str(getattr(self.tokenizer, "source_lang", None) or source.pt3)  # a Marian's
        if _is_one_language(reads) and reads not in (source.pt1, source.pt3):
            raise InputError(
                f"{name} translates from {reads}, not from {source.name}. Set --source-language."
            )
        marian = [piece for piece in vocabulary if re.fullmatch(r">>\w+<<", piece)]
        if style := next((pattern for pattern in _TAGS if tags(pattern, source.pt1, source.pt3)), None):
            self.prefix = tags(style, target.pt1, target.pt3)
            if not self.prefix:
                raise refuse(": its vocabulary has no code for it")
            self.tokenizer.src_lang = tags(style, source.pt1, source.pt3)[0].strip("_")
            self.tokenizer.tgt_lang = self.prefix[0].strip("_")
        elif type(self.tokenizer).__name__.startswith("FSMT"):  # a model for one pair of languages
            if (self.tokenizer.src_lang, self.tokenizer.tgt_lang) != (source.pt1, target.pt1):
                raise refuse(f" but from {self.tokenizer.src_lang} into {self.tokenizer.tgt_lang}")
        elif "<2en>" in vocabulary and options.prompt is None:  # MADLAD-400
            if not (codes := [tag for tag in (f"<2{target.pt1}>", f"<2{target.pt3}>") if tag in vocabulary]):
                raise refuse(": its vocabulary has no code for it")
            prompt = f"{codes[0]} {{}}"
        elif hasattr(self.tokenizer, "src_lang"):
            raise InputError(f"{name} takes language codes, and its vocabulary has none for {source.name}.")
        elif marian and options.prompt is None:
            if not (codes := [tag for tag in (f">>{target.pt3}<<", f">>{target.pt1}<<") if tag in marian]):
                raise refuse(f": it has no code >>{target.pt3}<<, and --prompt '>>code<< {{}}' gives another")
            prompt = f"{codes[0]} {{}}"
        elif "<extra_id_0>" in vocabulary and options.prompt is None:  # T5, which is told its task
            known = re.findall(r"translation_(\w+)", " ".join(tasks or ()))
            if known and f"{source.pt1}_to_{target.pt1}" not in known:
                listed = ", ".join(known).replace("_", " ")
                raise refuse(
                    f" from {source.name}, by its own account, but {listed}; --prompt overrides this"
                )
            prompt = f"translate {source.name} to {target.name}: {{}}"
        elif not marian and options.prompt is None:
            declared = str(getattr(self.tokenizer, "target_lang", None) or "")
            if re.fullmatch("[a-z]{2,3}", declared) and declared not in (target.pt1, target.pt3):
                raise refuse(f" but into {declared}")
        self.prompt = options.prompt or prompt
        self.settings = {"prompt": self.prompt, "target_prefix": " ".join(self.prefix)}
        # In mBART-25 the language's code is the decoder's first input. Elsewhere it is its first output.
        self.starts_with_code = type(self.tokenizer).__name__ == "MBartTokenizer"

    def encode(self, sentence: str) -> Pieces:
        ids = self.tokenizer.encode(self.prompt.replace("{}", sentence), verbose=False)
        if self.source_pieces:
            return [self.source_pieces[each] for each in ids]
        return list(self.tokenizer.convert_ids_to_tokens(ids))

    def target_ids(self, translation: str) -> list[int]:
        """Return the ids of a translation, with any forced start and without the end mark."""
        ids = self.tokenizer(text_target=translation, add_special_tokens=False, verbose=False)["input_ids"]
        return [*self.tokenizer.convert_tokens_to_ids(self.prefix), *ids]

    def encode_target(self, translation: str) -> Pieces:
        return list(self.tokenizer.convert_ids_to_tokens(self.target_ids(translation)))

    def decode(self, pieces: Pieces) -> str:
        marks = {*self.prefix, *self.tokenizer.all_special_tokens}
        text = self.tokenizer.convert_tokens_to_string([piece for piece in pieces if piece not in marks])
        return " ".join(text.split())


def _is_one_language(code: str) -> bool:
    """Whether `code` names a language, and not a family such as `gem` or any number of them."""
    from iso639 import is_language

    return code != "mul" and is_language(code, ("pt1", "pt3"))


def load_tokenizer(folder: Path) -> Any:
    """Load the tokeniser that lies in `folder`, without running any code of its own."""
    import transformers

    transformers.logging.disable_progress_bar()
    # OPUS-MT names its tokeniser only in a config.json, which a converted model does not have.
    kind = transformers.MarianTokenizer if (folder / "source.spm").is_file() else transformers.AutoTokenizer
    try:
        return kind.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # each tokeniser fails in its own way
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"Cannot load a tokeniser from {folder}: {cause} Save the model's own there."
        ) from None
