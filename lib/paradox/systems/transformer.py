"""Adds `--arch local_transformer` to fairseq, on import.

It is fairseq's Transformer with two options, `--rotary-positions` and `--attention-window`. Both change
self-attention alone, and neither adds a parameter.
"""

import functools
from argparse import ArgumentParser, Namespace
from typing import Any

import paradox.fairseq_shim  # noqa: F401

import torch
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerModel, base_architecture
from fairseq.modules import MultiheadAttention
from torch.nn import functional

from paradox.systems.network import ROTARY_BASE

ARCHITECTURE = "local_transformer"
MASKED = -1e4  # added to a score, it leaves no attention. A row of minus infinity would give NaN


@functools.lru_cache(512)
def _rotations(first: int, end: int, head_width: int, device: torch.device) -> torch.Tensor:
    """Return complex numbers of length 1 (positions, head width / 2), for the positions `first` to `end`."""
    frequencies = ROTARY_BASE ** (-torch.arange(0, head_width, 2, device=device) / head_width)
    angles = torch.outer(torch.arange(first, end, device=device), frequencies)
    return torch.polar(torch.ones_like(angles), angles)


def rotate(vectors: torch.Tensor, first: int) -> torch.Tensor:
    """Give `vectors` (..., positions, head width) rotary positions (Su et al. 2021), counted from `first`.

    Each two numbers of a vector are a point in a plane, which turns by an angle in proportion to the
    position. The dot product of a query and a key then depends on their distance, and not on where they are.
    """
    length, head_width = vectors.shape[-2:]
    points = torch.view_as_complex(vectors.unflatten(-1, (-1, 2)))  # (..., positions, head width / 2)
    turned = points * _rotations(first, first + length, head_width, vectors.device)
    return torch.view_as_real(turned).flatten(-2)


class LocalSelfAttention(MultiheadAttention):
    """Self-attention that may have `rotary` positions, and may `reach` only so many subwords (0 is all)."""

    def __init__(self, plain: MultiheadAttention, rotary: bool, reach: int) -> None:
        dropout = plain.dropout_module.p
        with torch.random.fork_rng(devices=[]):  # the weights are those of `plain`, so draw no others
            super().__init__(plain.embed_dim, plain.num_heads, dropout=dropout, self_attention=True)
        self.load_state_dict(plain.state_dict())
        self.rotary, self.reach = rotary, reach

    def forward(
        self,
        query: torch.Tensor,
        key_padding_mask: torch.Tensor | None = None,
        incremental_state: dict[str, Any] | None = None,
        attn_mask: torch.Tensor | None = None,
        **_: Any,
    ) -> tuple[torch.Tensor, None]:
        """Attend within `query` (positions, sentences, width), and return a tensor of that shape.

        A decoder gives an `attn_mask` that hides the future. While it translates, it gives the newest
        position alone, and the keys and values of the earlier ones are in the `incremental_state`.
        """
        queries, keys, values = self._project(query)  # (sentences, heads, positions, head width) each
        earlier = self._get_input_buffer(incremental_state)
        first = earlier["prev_key"].size(2) if earlier else 0
        if self.rotary:
            queries, keys = rotate(queries, first), rotate(keys, first)
        if earlier:
            keys = torch.cat([earlier["prev_key"], keys], 2)
            values = torch.cat([earlier["prev_value"], values], 2)
        if incremental_state is not None:
            self._set_input_buffer(incremental_state, {"prev_key": keys, "prev_value": values})

        scores = (queries @ keys.mT) * self.scaling  # (sentences, heads, query positions, key positions)
        if attn_mask is not None:
            scores += attn_mask
        if self.reach:
            positions = torch.arange(keys.size(2), device=keys.device)
            distances = (positions[first:, None] - positions).abs()  # (query positions, key positions)
            scores += MASKED * (distances > self.reach)
        if key_padding_mask is not None:
            scores += MASKED * key_padding_mask[:, None, None, :]
        attended = self.dropout_module(scores.softmax(3)) @ values
        return self.out_proj(attended.permute(2, 0, 1, 3).flatten(2)), None

    def _project(self, states: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Return the queries, keys and values of `states`. One large product is faster than three small."""
        layers = self.q_proj, self.k_proj, self.v_proj
        weight, bias = torch.cat([each.weight for each in layers]), torch.cat([each.bias for each in layers])
        projected = functional.linear(states, weight, bias)  # (positions, sentences, 3 × width)
        return projected.unflatten(2, (3, self.num_heads, -1)).permute(2, 1, 3, 0, 4).contiguous().unbind()


@register_model(ARCHITECTURE)
class LocalTransformer(TransformerModel):
    """fairseq's Transformer, with `LocalSelfAttention` in each layer."""

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument("--rotary-positions", action="store_true", help="in place of absolute ones")
        parser.add_argument("--attention-window", type=int, help="subwords to each side, in the encoder")

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> "LocalTransformer":
        model = super().build_model(args, task)
        rotary, window = getattr(args, "rotary_positions", False), getattr(args, "attention_window", 0)
        # The decoder sees one side only, so it looks twice as far.
        for part, reach in ((model.encoder, window), (model.decoder, 2 * window)):
            if rotary:
                part.embed_positions = None
            for layer in part.layers:
                layer.self_attn = LocalSelfAttention(layer.self_attn, rotary, reach)
        return model


register_model_architecture(ARCHITECTURE, ARCHITECTURE)(base_architecture)
