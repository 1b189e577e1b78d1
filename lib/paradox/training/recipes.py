"""What a training is, apart from its data and seed."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

# The training sets, from the least text to the most. Only the desk recipe has the fourth.
PAPER_TRAIN_SIZES = ("small", "medium", "full")
TRAIN_SIZES = (*PAPER_TRAIN_SIZES, "large")
PAPER_SEEDS = (1, 2, 3, 4, 5)
NO_CAP = 10**8  # as `max_updates`
STEADY = "-steady"  # after a size, in the names of stored runs that were trained on with another loss


@dataclass(frozen=True)
class Recipe:
    """A model and its schedule. `settings.py` explains the fields that a user can change."""

    name: str
    subwords: int
    width: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    batch_tokens: int
    learning_rate: float
    warmup: int
    interval: int  # updates between checkpoints, each of which is validated unless `by_epoch`
    patience: int  # validations without a new best loss, after which the schedule of that name stops
    max_updates: int
    options: str = "--optimizer muon --weight-decay 0.05"  # the recipe's own, for fairseq
    accumulate: int = 1  # batches in an update
    pre_norm: bool = True
    by_epoch: bool = False  # validate after each epoch, and export the best checkpoint alone
    bfloat16: bool = False  # for matrix multiplications, on a CPU that has instructions for it
    last_averaged: int = 0  # so many last checkpoints are averaged whatever their loss, in place of the best
    first_rate: float = 0.0  # the learning rate at which the warm-up of the schedule `patience` starts
    heads: int = 4
    architecture: str = "transformer"
    positions: str = "absolute"
    window: int = 0
    dropout: float = 0.0
    schedule: str = "patience"
    fairseq_options: str = ""  # the user's

    @classmethod
    def of(cls, card: Mapping[str, Any]) -> "Recipe":
        """Read the recipe in a training.json, of any release."""
        return cls(**{field.name: card[field.name] for field in fields(cls) if field.name in card})

    def fairseq_arguments(self) -> list[str]:
        """Return the recipe as options of fairseq-train. Where an option is repeated, the last one wins."""
        ours = f"""--share-all-embeddings --dropout {self.dropout} --clip-norm 1
            --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --best-checkpoint-metric nll_loss
            --max-tokens {self.batch_tokens} --update-freq {self.accumulate} --required-batch-size-multiple 1
            {self._schedule_options()} {self.options} {self._model_options()}"""
        return [*ours.split(), *shlex.split(self.fairseq_options)]

    def _schedule_options(self) -> str:
        options = f"--lr {self.learning_rate} --max-update {self.max_updates} --patience {self.patience}"
        options += f" --warmup-updates {self.warmup} --validate-interval-updates {self.interval}"
        if self.schedule == "linear":
            return f"{options} --lr-scheduler polynomial_decay --total-num-update {self.max_updates}"
        if self.first_rate:
            options += f" --warmup-init-lr {self.first_rate}"
        return f"{options} --lr-scheduler inverse_sqrt"

    def _model_options(self) -> str:
        options = f"--encoder-layers {self.encoder_layers} --decoder-layers {self.decoder_layers}"
        options += f" --encoder-embed-dim {self.width} --decoder-embed-dim {self.width}"
        if self.architecture == "lstm":
            # Our faster version of the loss reads a Transformer's output layer, so an LSTM takes fairseq's.
            options += f" --encoder-bidirectional --decoder-out-embed-dim {self.width}"
            return f"{options} --arch lstm --criterion label_smoothed_cross_entropy"
        for part in ("encoder", "decoder"):
            options += f" --{part}-ffn-embed-dim {self.feed_forward} --{part}-attention-heads {self.heads}"
            if self.pre_norm:
                options += f" --{part}-normalize-before"
        if self.positions == "rotary":
            options += " --rotary-positions"
        if self.positions == "rotary" or self.window:
            return f"{options} --arch local_transformer --attention-window {self.window}"
        return f"{options} --arch transformer"


DESK = Recipe(
    name="desk",
    subwords=5000,
    width=192,
    feed_forward=512,
    encoder_layers=3,
    decoder_layers=2,
    batch_tokens=1024,
    learning_rate=0.006,
    warmup=200,
    interval=100,
    patience=8,
    max_updates=16000,
    options="--optimizer muon --weight-decay 0.05 --momentum 0.9 --criterion chunked_cross_entropy",
    accumulate=3,  # a batch has sentences of one length, so several small ones make a fairer sample
    bfloat16=True,
)

STEADY_SETTINGS = {"positions": "rotary", "window": 8}  # in which desk-steady differs from desk-large

# Transformer-base, as Dankers, Bruni and Hupkes (2022) trained it. It has no cap but its patience.
PAPER = Recipe(
    name="paper",
    subwords=60_000,  # BPE merges
    width=512,
    feed_forward=2048,
    encoder_layers=6,
    decoder_layers=6,
    batch_tokens=3584,
    learning_rate=0.0005,
    warmup=4000,
    interval=2000,
    patience=10,
    max_updates=NO_CAP,
    options="--clip-norm 0.0 --optimizer adam --adam-betas (0.9,0.98) --weight-decay 0.0001",
    first_rate=1e-7,
    heads=8,
    dropout=0.3,
    accumulate=8,
    pre_norm=False,
    by_epoch=True,
)

# For the language of `toy.py`, which it learns in seconds.
TOY = Recipe(
    name="toy",
    subwords=120,
    width=64,
    feed_forward=128,
    encoder_layers=1,
    decoder_layers=1,
    batch_tokens=512,
    learning_rate=0.01,
    warmup=30,
    interval=25,
    patience=8,
    max_updates=300,
)

RECIPES = {recipe.name: recipe for recipe in (DESK, PAPER, TOY)}
