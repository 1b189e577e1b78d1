"""The settings of a training that a user can change.

Each is a field of a `Recipe`, an option of `paradox train`, a keyword of `paradox.train`, and a parameter of
the chapter on training. They all take their names, meanings and limits from `SETTINGS`.
"""

import hashlib
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from paradox.errors import InputError, did_you_mean, is_whole
from paradox.training.recipes import NO_CAP, Recipe

LONGEST_LABEL = 40  # characters that `fairseq_options` may add to the name of a folder


@dataclass(frozen=True)
class Setting:
    """What a setting means, and which values it takes."""

    meaning: str
    kind: type
    expected: str
    allows: Callable[[Any], bool]


def _choice(meaning: str, *choices: str) -> Setting:
    return Setting(meaning, str, " or ".join(choices), lambda value: value in choices)


def _count(meaning: str, least: int, most: int) -> Setting:
    expected = f"a whole number from {least:,} to {most:,}"
    return Setting(meaning, int, expected, lambda value: is_whole(value, least) and value <= most)


def _number(meaning: str, expected: str, within: Callable[[Any], bool]) -> Setting:
    def allows(value: object) -> bool:
        return isinstance(value, Real) and not isinstance(value, bool) and within(value)

    return Setting(meaning, float, expected, allows)


SETTINGS = {
    "architecture": _choice("the kind of network", "transformer", "lstm"),
    "positions": _choice("how a Transformer knows the order of the subwords", "absolute", "rotary"),
    "window": _count("the subwords to each side that the encoder attends to, where 0 is all", 0, 512),
    "encoder_layers": _count("the depth of the encoder", 1, 48),
    "decoder_layers": _count("the depth of the decoder", 1, 48),
    "width": _count("the length of the vector for each subword", 8, 4096),
    "subwords": _count("the size of the vocabulary", 100, 100_000),
    "dropout": _number(
        "the share of units that training hides", "a number from 0 and below 1", lambda x: 0 <= x < 1
    ),
    "learning_rate": _number(
        "the highest learning rate", "a number above 0, and at most 1", lambda x: 0 < x <= 1
    ),
    "max_updates": _count("the most updates that a run takes", 1, NO_CAP),
    "schedule": _choice("how the learning rate falls, and when a run stops", "patience", "linear"),
    "fairseq_options": Setting(
        "further options of fairseq-train",
        str,
        "text, such as '--label-smoothing 0'",
        lambda value: isinstance(value, str),
    ),
}


def checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that are not None, in the order of `SETTINGS`, and refuse an impossible one."""
    for name, value in settings.items():
        if name not in SETTINGS:
            hint = did_you_mean(name, SETTINGS)
            raise InputError(f"Unknown setting {name!r}.{hint} The settings are: {', '.join(SETTINGS)}.")
        if value is not None and not SETTINGS[name].allows(value):
            raise InputError(f"{name} must be {SETTINGS[name].expected}; found {value!r}.")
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
