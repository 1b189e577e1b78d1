"""Split a sentence as a model's training text was split. Its vocabulary shows how that was."""

import io
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import sentencepiece

from paradox.errors import InputError
from paradox.io.files import read_lines
from paradox.io.translations import join_subwords
from paradox.systems.model import Codec, Pieces
from paradox.systems.system import Options
from paradox.text.sentences import moses

_SENTENCEPIECE = ("subwords.model", "source.spm", "*.en.model", "*.model", "*.spm")
_BPE = ("bpe.codes", "bpecodes", "code", "codes", "*.codes", "bpe", "bpe.[0-9]*[0-9]")
_OTHER_MARK = re.compile(r"￭|■|^##\w|^Ġ\w|\w</w>$")  # of OpenNMT, WordPiece, GPT-2 and fastBPE
_STRAY_MARKS = 5  # a vocabulary of whole words may have a few


def find(folders: Sequence[Path], vocabulary: Collection[str], options: Options) -> tuple[Codec, list[Path]]:
    """Return the splitter that makes the source `vocabulary`, and the files in `folders` that it reads."""
    if any("▁" in piece for piece in vocabulary):
        model = _file(folders, _SENTENCEPIECE, "SentencePiece model as subwords.model")
        return SentencePieces(model), [model]
    if any(piece.endswith("@@") for piece in vocabulary):
        merges = _file(folders, _BPE, "BPE merges as bpe.codes")
        return MosesTokens(merges, vocabulary, options), [merges]
    if marked := [piece for piece in vocabulary if _OTHER_MARK.search(piece)][_STRAY_MARKS:]:
        raise InputError(
            f"The model's vocabulary has subwords such as {min(marked)!r}, and only SentencePiece's and "
            "BPE's can be made here. Run it with its own tokeniser, and give that as cmd:COMMAND."
        )
    return MosesTokens(None, vocabulary, options), []


def _file(folders: Sequence[Path], patterns: Sequence[str], wanted: str) -> Path:
    """Return the first file that is the only one in its folder to match a pattern."""
    for folder in folders:
        for pattern in patterns:
            if len(found := [path for path in folder.glob(pattern) if path.is_file()]) == 1:
                return found[0]
    raise InputError(f"The model reads subwords. Put its {wanted} in {folders[0]}.")


class SentencePieces:
    """SentencePiece's subwords."""

    def __init__(self, model: Path) -> None:
        self.splitter = sentencepiece.SentencePieceProcessor(model_file=str(model))
        target = model.with_name("target.spm") if model.name == "source.spm" else model  # Marian has two
        self.target_splitter = self.splitter
        if target != model and target.is_file():
            self.target_splitter = sentencepiece.SentencePieceProcessor(model_file=str(target))

    def encode(self, sentence: str) -> Pieces:
        return list(self.splitter.encode(sentence, out_type=str))

    def encode_target(self, translation: str) -> Pieces:
        return list(self.target_splitter.encode(translation, out_type=str))

    def decode(self, pieces: Pieces) -> str:
        # The target side may have its own pieces, which the splitter hands back as they are.
        return " ".join(self.splitter.decode(pieces).replace("▁", " ").split())


class MosesTokens:
    """Moses tokens, split further by BPE if there are merges."""

    def __init__(self, merges: Path | None, vocabulary: Collection[str], options: Options) -> None:
        from sacremoses import MosesDetokenizer
        from subword_nmt.apply_bpe import BPE

        self.style = {"escape": '"' not in vocabulary, "aggressive_dash_splits": "@-@" in vocabulary}
        self.lower = all(piece == piece.lower() for piece in vocabulary)
        self.options, self.joiner, self.bpe = options, MosesDetokenizer(options.language), None
        if merges:
            lines = [line.split(" ") for line in read_lines(merges) if line]
            if not lines or any(len(line) not in (2, 3) for line in lines):
                raise InputError(f"{merges} is no list of BPE merges. Give that of subword-nmt or fastBPE.")
            if len(lines[0]) == 3:  # fastBPE's: a count after each merge, and no version
                lines = [["#version:", "0.2"], *lines]
            self.bpe = BPE(io.StringIO("".join(" ".join(line[:2]) + "\n" for line in lines)))

    def encode(self, sentence: str) -> Pieces:
        return self._split(sentence, self.options.source_language)

    def encode_target(self, translation: str) -> Pieces:
        return self._split(translation, self.options.language)

    def _split(self, sentence: str, language: str) -> Pieces:
        tokens = moses(language).tokenize(sentence, **self.style)
        if self.lower:
            tokens = [token.lower() for token in tokens]
        return self.bpe.segment_tokens(tokens) if self.bpe else tokens

    def decode(self, pieces: Pieces) -> str:
        return str(self.joiner.detokenize(join_subwords([" ".join(pieces)])[0].split()))
