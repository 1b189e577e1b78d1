"""Adds `--criterion chunked_cross_entropy` to fairseq, on import.

It is fairseq's label-smoothed cross-entropy. That one keeps several tensors of a batch's tokens by the
vocabulary, padding included, and on a CPU waits for memory. This one works through the real tokens in
pieces that fit the cache, and takes the gradient of each piece while it is there.
"""

from typing import Any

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
        of_states, of_table = torch.empty_like(states), torch.zeros_like(table)
        plain, uniform = states.new_zeros(()), states.new_zeros(())
        chunk = len(states) if states.is_cuda else CHUNK
        if bfloat16.in_use and context.needs_input_grad[0]:
            states, table = bfloat16.padded(states), table.bfloat16()
        for start in range(0, len(states), chunk):
            part, wanted = states[start : start + chunk], targets[start : start + chunk]
            rows = torch.arange(len(wanted), device=part.device)
            log_probs = (part @ table.T)[: len(rows)].log_softmax(1, dtype=plain.dtype)  # (chunk, vocabulary)
            plain -= log_probs[rows, wanted].sum()
            uniform -= log_probs.sum()
            if context.needs_input_grad[0]:
                of_logits = log_probs.exp_().sub_(mass_on_each)
                of_logits[rows, wanted] -= mass_on_target
                of_logits = bfloat16.padded(of_logits) if bfloat16.in_use else of_logits
                of_states[start : start + chunk] = (of_logits @ table)[: len(rows)]
                of_table += of_logits.T @ part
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
        table, real_states = model.decoder.output_projection.weight, states[real]
        loss, plain = _Loss.apply(real_states, table, sample["target"][real], self.eps)
        tokens = sample["ntokens"]
        logged = {"loss": loss.data, "nll_loss": plain.data, "nsentences": len(states)}
        loss = loss + self.further_loss(model, sample, real_states)
        return loss, tokens, logged | {"ntokens": tokens, "sample_size": tokens}

    def further_loss(self, model: Any, sample: dict[str, Any], states: torch.Tensor) -> torch.Tensor | float:
        """Return what a subclass adds to the loss."""
        return 0
