"""What a training is, apart from its data and seed."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

# The training sets, from the least text to the most. Only the desk recipe has the fourth.
PAPER_TRAIN_SIZES = ("small", "medium", "full")
TRAIN_SIZES = (*PAPER_TRAIN_SIZES, "large")
STEADY = "-steady"  # after a size, for the group of its runs with the locality loss


@dataclass(frozen=True)
class Recipe:
    """Training stops after `patience` validations without a new best loss, or at `max_updates`."""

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
    patience: int
    max_updates: int
    options: str = "--optimizer muon --weight-decay 0.05"  # for fairseq; these come last, so they win
    accumulate: int = 1  # batches in an update
    pre_norm: bool = True
    by_epoch: bool = False  # validate after each epoch, and export the best checkpoint alone
    bfloat16: bool = False  # for matrix multiplications, on a CPU that has instructions for it
    last_averaged: int = 0  # so many last checkpoints are averaged whatever their loss, in place of the best

    @classmethod
    def of(cls, card: Mapping[str, Any]) -> "Recipe":
        """Read the recipe in a training.json, of any release."""
        return cls(**{field.name: card[field.name] for field in fields(cls) if field.name in card})

    def fairseq_arguments(self) -> list[str]:
        """Return the recipe as options of fairseq-train."""
        shape = ""
        for part, layers in (("encoder", self.encoder_layers), ("decoder", self.decoder_layers)):
            shape += f" --{part}-embed-dim {self.width} --{part}-ffn-embed-dim {self.feed_forward}"
            shape += f" --{part}-layers {layers} --{part}-attention-heads 4"
            if self.pre_norm:
                shape += f" --{part}-normalize-before"
        intervals = f"--validate-interval-updates {self.interval} --save-interval-updates {self.interval}"
        return [
            *f"""--arch transformer {shape} --share-all-embeddings --dropout 0
            --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --clip-norm 1
            --lr {self.learning_rate} --lr-scheduler inverse_sqrt --warmup-updates {self.warmup}
            --max-tokens {self.batch_tokens} --update-freq {self.accumulate} --required-batch-size-multiple 1
            --max-update {self.max_updates} --patience {self.patience} --best-checkpoint-metric nll_loss
            {"" if self.by_epoch else intervals}""".split(),
            *self.options.split(),
        ]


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

STEADY_UPDATES, STEADY_WEIGHT = 600, 3.0


def steadying(recipe: Recipe, weight: float = STEADY_WEIGHT) -> Recipe:
    """Return what follows a desk training: a little more, with the locality loss unless its weight is 0."""
    updates = min(STEADY_UPDATES, recipe.max_updates)
    options = f"{recipe.options} --lr-scheduler polynomial_decay --total-num-update {updates}"
    if weight:
        options += f" --criterion locality --locality-weight {weight}"
    return replace(
        recipe, learning_rate=0.0005, warmup=20, max_updates=updates, options=options, last_averaged=3
    )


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
    max_updates=10**8,
    options="--encoder-attention-heads 8 --decoder-attention-heads 8 --dropout 0.3 --clip-norm 0.0 "
    "--optimizer adam --adam-betas (0.9,0.98) --weight-decay 0.0001 --warmup-init-lr 1e-07",
    accumulate=8,
    pre_norm=False,
    by_epoch=True,
)
