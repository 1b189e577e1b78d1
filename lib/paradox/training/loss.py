"""Adds `--criterion chunked_cross_entropy` to fairseq, on import.

It is fairseq's label-smoothed cross-entropy. That one keeps several tensors of a batch's tokens by the
vocabulary, padding included, and on a CPU waits for memory. This one works through the real tokens in
pieces that fit the cache, and takes the gradient of each piece while it is there.
"""

from typing import Any

import paradox.fairseq_shim  # noqa: F401

import torch
from fairseq.criterions import register_criterion
from fairseq.criterions.label_smoothed_cross_entropy import (
    LabelSmoothedCrossEntropyCriterion,
    LabelSmoothedCrossEntropyCriterionConfig,
)

from paradox.training import bfloat16

CHUNK = 384  # tokens


class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, states: torch.Tensor, table: torch.Tensor, targets: torch.Tensor, smoothing: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the smoothed and plain loss, of `states` (tokens, width) and `table` (vocabulary, width).

        `of_x` is the gradient of the smoothed loss with respect to x.
        """
        mass_on_each = smoothing / (len(table) - 1)
        mass_on_target = 1 - smoothing - mass_on_each
        # Smoothing concerns every subword alike, so it needs only the sum of the table's rows.
        table_sum = table.sum(0)  # (width,)
        sum_of_logits = states @ table_sum  # (tokens,)
        of_states = (-mass_on_each * table_sum).repeat(len(states), 1)
        of_table = (-mass_on_each * states.sum(0)).repeat(len(table), 1)
        target_logits, target_probs = states.new_empty((2, len(states)))  # (tokens,) each

        chunk = len(states) if states.is_cuda else CHUNK
        if bfloat16.in_use and context.needs_input_grad[0]:
            states, table = bfloat16.padded(states), table.bfloat16()
        for start in range(0, len(targets), chunk):
            tokens = slice(start, start + chunk)
            part, wanted = states[tokens], targets[tokens]
            rows = torch.arange(len(wanted), device=part.device)
            logits = part @ table.T  # (chunk, vocabulary)
            probs = logits.softmax(1)
            target_logits[tokens], target_probs[tokens] = logits[rows, wanted], probs[rows, wanted]
            if context.needs_input_grad[0]:
                of_logits = probs
                of_logits[rows, wanted] -= mass_on_target
                of_states[tokens] += (of_logits @ table)[: len(rows)]
                of_table += of_logits.T @ part

        log_probs = target_probs.clamp_min(torch.finfo(target_probs.dtype).tiny).log()  # (tokens,)
        log_normalisers = target_logits - log_probs
        plain, uniform = -log_probs.sum(), (len(table) * log_normalisers - sum_of_logits).sum()
        context.save_for_backward(of_states, of_table)
        context.mark_non_differentiable(plain)
        return mass_on_target * plain + mass_on_each * uniform, plain

    @staticmethod
    def backward(context: Any, scale: torch.Tensor, _: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return *(gradient * scale for gradient in context.saved_tensors), None, None


@register_criterion("chunked_cross_entropy", dataclass=LabelSmoothedCrossEntropyCriterionConfig)
class ChunkedCrossEntropy(LabelSmoothedCrossEntropyCriterion):
    """fairseq's label-smoothed cross-entropy, in chunks."""

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> tuple[Any, int, dict]:
        """Return the loss of a batch, its number of tokens, and what fairseq logs."""
        states, _ = model(**sample["net_input"], features_only=True)
        real = sample["target"] != self.padding_idx
        table = model.decoder.output_projection.weight
        loss, plain = _Loss.apply(states[real], table, sample["target"][real], self.eps)
        tokens = sample["ntokens"]
        logged = {"loss": loss.data, "nll_loss": plain.data, "nsentences": len(states)}
        return loss, tokens, logged | {"ntokens": tokens, "sample_size": tokens}
