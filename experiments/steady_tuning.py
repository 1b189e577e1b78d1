"""Try forms of the locality loss on desk-large, and judge each on the development set alone.

    python -m experiments.steady_tuning runs/desk OUT.tsv FORM...

A form is `NAME` or `NAME:WEIGHT`. All get the same batches, and a learning rate that falls to zero.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import torch
from fairseq import checkpoint_utils
from fairseq.data.data_utils import collate_tokens
from torch.nn import functional

from experiments import steady_development as development
from experiments.shared.as_fairseq import write_checkpoint
from paradox import systems
from paradox.text.files import read_lines, write_table
from paradox.training import bfloat16, export
from paradox.training.changes import NEW, Pair, Swaps, one_after_another
from paradox.training.loss import _Loss
from paradox.training.muon import Muon

UPDATES, WARMUP, RATE, TOKENS, BATCHES, PAIRS = 200, 20, 0.0005, 1024, 3, 100_000
PAD, END = 1, 2


def states(model, pairs):
    sources, targets = ([torch.tensor([*getattr(p, s), END]) for p in pairs] for s in ("source", "target"))
    given = collate_tokens(sources, PAD, END, left_pad=True)
    written = collate_tokens(targets, PAD, END, move_eos_to_beginning=True)
    wanted = collate_tokens(targets, PAD, END)
    found, _ = model(given, (given != PAD).sum(1), written, features_only=True)
    return found[wanted != PAD], wanted[wanted != PAD]


def log_probabilities(found, table):
    return functional.linear(found, table, table.new_zeros(len(table))).log_softmax(1)


def symmetric(p, q):
    return ((p.exp() - q.exp()) * (p - q)).sum(1)


def yin(model, pairs, table):
    """Yin et al. (2023): two passes with dropout, Jensen-Shannon at 3, and a contrastive term at 1."""
    (one, wanted), (other, _) = states(model, pairs), states(model, pairs)
    usual = sum(_Loss.apply(each, table, wanted, 0.1)[0] for each in (one, other)) / 2
    p, q = log_probabilities(one, table), log_probabilities(other, table)
    middle = ((p.exp() + q.exp()) / 2 + 1e-12).log()
    jensen_shannon = (p.exp() * (p - middle) + q.exp() * (q - middle)).sum() / 2
    alike = functional.normalize(one) @ functional.normalize(other).T / 0.1
    contrastive = functional.cross_entropy(alike, torch.arange(len(one)), reduction="sum")
    return usual + 3 * jensen_shannon + contrastive, len(wanted)


def loss_of(model, batch, swaps, chance, form, weight):
    table, pairs, start = model.decoder.output_projection.weight, [], 0
    for source, target in batch:
        pairs.append(Pair(source, target, list(range(start, start := start + len(target) + 1))))
    if "yin" in form:
        return yin(model, pairs, table)
    found, wanted = states(model, pairs)
    usual = _Loss.apply(found, table, wanted, 0.1)[0]
    if "control" in form:
        return usual, len(wanted)
    copies = pairs if "noswap" in form else [swaps.swap(pair, chance) for pair in pairs]
    if "nocontext" not in form:
        twos = zip(copies[::2], copies[1::2], strict=False)
        copies = [one_after_another(*two) for two in twos] or copies
    moved, moved_wanted = states(model, copies)
    origins = torch.tensor([origin for copy in copies for origin in copy.origins])
    if "learnt" in form:
        usual = (usual + _Loss.apply(moved, table, moved_wanted, 0.1)[0]) / 2
    kept = origins != NEW
    if "spared" in form:  # the two subwords after a swap
        kept = kept & kept.roll(1) & kept.roll(2)
    one, other = found[origins[kept]], moved[kept]
    one = one.detach() if "fixed" in form else one
    if "sharp" in form:  # the copy is to predict what the original finds likeliest
        with torch.no_grad():
            likeliest = (one.bfloat16() @ table.bfloat16().T).float().argmax(1)
        usual = usual + (weight if "only" in form else 1) * _Loss.apply(other, table, likeliest, 0.0)[0]
        if "only" in form:
            return usual, len(wanted)
    if "states" in form:
        distance = 1 - functional.cosine_similarity(one, other)
    elif "likeliest" in form:
        with torch.no_grad():
            likeliest = (one.bfloat16() @ table.bfloat16().T).float().topk(8).indices
        rows = table[likeliest]
        distance = symmetric(*((rows * each[:, None]).sum(2).log_softmax(1) for each in (one, other)))
    else:
        distance = symmetric(log_probabilities(one, table), log_probabilities(other, table))
    distance = distance if "noroot" in form else (distance.clamp(min=0) + 1e-4).sqrt()
    return usual + weight * distance.sum(), len(wanted)


def tried(form, weight, start, batches, swaps, data):
    with export.checkpoints_loadable():
        model = checkpoint_utils.load_model_ensemble([str(start)])[0][0].train()
        state = torch.load(start, weights_only=True)
    if "yin" in form:
        for part in (model.encoder, model.decoder, *model.encoder.layers, *model.decoder.layers):
            part.dropout_module.p = 0.3 if weight == 0 else weight
    optimiser, chance, began = Muon(model.parameters(), RATE, 0.05, 0.9), random.Random(1), time.time()
    rate = RATE * (2 if "fast" in form else 0.5 if "slow" in form else 1)
    for update in range(0 if "untrained" in form else UPDATES):
        optimiser.param_groups[0]["lr"] = rate * min((update + 1) / WARMUP, 1 - update / UPDATES)
        optimiser.zero_grad()
        for batch in batches[update * BATCHES : (update + 1) * BATCHES]:
            (loss_of(model, batch, swaps, chance, form, weight)[0] / (TOKENS * BATCHES)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    seconds = time.time() - began
    with tempfile.TemporaryDirectory() as scratch:
        torch.save(state | {"model": model.state_dict()}, trained := Path(scratch) / "trained.pt")
        export.export([trained], data, Path(scratch) / "model")
        measured = development.measure(systems.load(f"ct2:{scratch}/model"), data)
    return {"form": form, "weight": weight, "seconds": round(seconds), **measured}


def main(out: Path, table: Path, forms: list[str]) -> None:
    torch.set_flush_denormal(True)
    bfloat16.use_bfloat16()
    data, start = out / "data-large", write_checkpoint(systems.MODELS / "desk-large", out / "start")
    subwords = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *(row.split()[0] for row in read_lines(data / "dict.en.txt")),
    ]
    number = {subword: place for place, subword in enumerate(subwords)}
    lines = list(zip(*(read_lines(data / f"train.en-nl.{code}") for code in ("en", "nl")), strict=True))
    sample = random.Random(1).sample(lines, PAIRS)
    pairs = [tuple([number.get(piece, 3) for piece in side.split()] for side in pair) for pair in sample]
    swaps, batches = Swaps(pairs, subwords), [[]]
    for pair in sorted(pairs, key=lambda pair: max(map(len, pair))):
        if (len(batches[-1]) + 1) * (max(map(len, pair)) + 1) > TOKENS:
            batches.append([])
        batches[-1].append(pair)
    random.Random(1).shuffle(batches)
    rows = []
    for form in forms:
        name, _, weight = form.partition(":")
        rows.append(tried(name, float(weight or 0), start, batches, swaps, data))
        write_table(table, pd.DataFrame(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
