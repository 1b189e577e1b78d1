"""The settings of a training that a user can change.

Each is a field of a `Recipe`, an option of `paradox train`, a keyword of `paradox.train`, and a parameter of
the chapter on training. They all take their names, meanings and limits from `SETTINGS`.
"""

import hashlib
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from paradox.errors import InputError, Values, between, did_you_mean, numbers, one_of
from paradox.training.recipes import NO_CAP, Recipe

LONGEST_LABEL = 40  # characters that `fairseq_options` may add to the name of a folder


class Setting(NamedTuple):
    """What a setting means, and which values it takes."""

    meaning: str
    kind: type
    values: Values


_SHARES = numbers("a number from 0 and below 1", lambda x: 0 <= x < 1)
_RATES = numbers("a number above 0, and at most 1", lambda x: 0 < x <= 1)
_OPTIONS = Values("text, such as '--label-smoothing 0'", lambda value: isinstance(value, str))
SETTINGS = {
    "architecture": Setting("the kind of network", str, one_of("transformer", "lstm")),
    "positions": Setting("how a Transformer knows the subwords' order", str, one_of("absolute", "rotary")),
    "window": Setting("how far the encoder attends to each side, where 0 is no limit", int, between(0, 512)),
    "encoder_layers": Setting("the depth of the encoder", int, between(1, 48)),
    "decoder_layers": Setting("the depth of the decoder", int, between(1, 48)),
    "width": Setting("the length of the vector for each subword", int, between(8, 4096)),
    "subwords": Setting("the size of the vocabulary", int, between(100, 100_000)),
    "dropout": Setting("the share of units that training hides", float, _SHARES),
    "learning_rate": Setting("the highest learning rate", float, _RATES),
    "max_updates": Setting("the most updates that a run takes", int, between(1, NO_CAP)),
    "schedule": Setting("how the learning rate falls, and when to stop", str, one_of("patience", "linear")),
    "fairseq_options": Setting("further options of fairseq-train", str, _OPTIONS),
}


def checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that are not None, in the order of `SETTINGS`, and refuse an impossible one."""
    for name, value in settings.items():
        if name not in SETTINGS:
            hint = did_you_mean(name, SETTINGS)
            raise InputError(f"Unknown setting {name!r}.{hint} The settings are: {', '.join(SETTINGS)}.")
        SETTINGS[name].values.or_none().check(**{name: value})
    given = {
        name: each.kind(settings[name]) for name, each in SETTINGS.items() if settings.get(name) is not None
    }
    if "fairseq_options" in given:
        try:
            given["fairseq_options"] = shlex.join(shlex.split(given["fairseq_options"]))
        except ValueError as error:
            raise InputError(f"fairseq_options cannot be split as a shell would split it: {error}.") from None
    return given


def changed(recipe: Recipe, settings: Mapping[str, Any]) -> Recipe:
    """Return `recipe` with those settings and all that follows from them. Refuses what cannot be trained."""
    given = checked(settings)
    new = replace(recipe, **given)
    new = replace(new, feed_forward=recipe.feed_forward * new.width // recipe.width)

    if new.architecture == "lstm":
        if new.positions != "absolute" or new.window:
            raise InputError("An LSTM has no self-attention, so it takes neither positions nor a window.")
        depths = {given[name] for name in ("encoder_layers", "decoder_layers") if name in given}
        if len(depths) > 1:
            raise InputError("An LSTM needs as many encoder_layers as decoder_layers. Give just one of them.")
        depth = depths.pop() if depths else recipe.decoder_layers
        new = replace(new, encoder_layers=depth, decoder_layers=depth)
    else:
        multiple = 2 * new.heads if new.positions == "rotary" else new.heads  # a rotation takes two numbers
        if new.width % multiple:
            raise InputError(
                f"With {new.heads} attention heads and {new.positions} positions, width must be a multiple "
                f"of {multiple}; found {new.width}."
            )

    if new.schedule == "linear":
        if new.max_updates == NO_CAP:
            raise InputError("The linear schedule must know when to reach zero. Give max_updates too.")
        # Even a short run needs most of its updates for the fall. Its last weights are its best.
        new = replace(new, warmup=min(new.warmup, new.max_updates // 4), last_averaged=1)
    return new


def label(recipe: Recipe, settings: Mapping[str, Any]) -> str:
    """Name what the settings change in `recipe`, such as `+positions=rotary+window=4`.

    `max_updates` counts only where it sets the linear schedule. Elsewhere it is a cap that can be raised.
    """
    changes = {name: value for name, value in checked(settings).items() if value != getattr(recipe, name)}
    if changes.get("schedule", recipe.schedule) != "linear":
        changes.pop("max_updates", None)
    options = changes.pop("fairseq_options", "")
    return "".join(f"+{name}={value}" for name, value in changes.items()) + _options_label(options)


def _options_label(options: str) -> str:
    """Write `--label-smoothing 0` as `+label-smoothing=0`, with a hash for what a file name cannot show."""
    whole = re.sub(r"(^| )--", "+", options).replace(" ", "=")
    shown = re.sub(r"[^a-z0-9.=+-]", "_", whole)[:LONGEST_LABEL]
    return shown if shown == whole else f"{shown}_{hashlib.sha256(options.encode()).hexdigest()[:8]}"
