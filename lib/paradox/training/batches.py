"""On a GPU a small model waits for Python and not for arithmetic, so one large batch beats three small."""

from typing import Any

import torch
from torch.nn.functional import pad

PADDING = 1  # in every fairseq dictionary


def joined(samples: list[dict[str, Any]]) -> dict[str, Any]:
    """Join `samples` into one fairseq batch, whose loss and gradient are the sum of theirs."""

    def stack(tensors: list[torch.Tensor], left: bool = False) -> torch.Tensor:
        """Pad (sentences, tokens) to one length, and join them."""
        width = max(tensor.size(1) for tensor in tensors)
        gaps = [width - tensor.size(1) for tensor in tensors]
        sides = [(gap, 0) if left else (0, gap) for gap in gaps]
        return torch.cat([pad(each, side, value=PADDING) for each, side in zip(tensors, sides, strict=True)])

    inputs = [sample["net_input"] for sample in samples]
    return {
        "id": torch.cat([sample["id"] for sample in samples]),
        "nsentences": sum(sample["nsentences"] for sample in samples),
        "ntokens": sum(sample["ntokens"] for sample in samples),
        "net_input": {
            "src_tokens": stack([each["src_tokens"] for each in inputs], left=True),
            "src_lengths": torch.cat([each["src_lengths"] for each in inputs]),
            "prev_output_tokens": stack([each["prev_output_tokens"] for each in inputs]),
        },
        "target": stack([sample["target"] for sample in samples]),
    }
