"""The two ways into `compat`, which loads only when a program asks for a name that has moved."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from typing import Any


class OldModules:
    """Python asks this finder last, so only for a module that has no file."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        """Return how to load a released module, or None for any other."""
        return (
            importlib.import_module("paradox.compat").old_module(name)
            if name.startswith("paradox.")
            else None
        )


def keep(module: str) -> None:
    """Let `module` go on giving the released names that it no longer defines."""

    def look_up(name: str) -> Any:
        if name.startswith("_"):  # such as __path__, which Python itself tries on each import
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return importlib.import_module("paradox.compat").old_name(module, name)

    vars(sys.modules[module])["__getattr__"] = look_up
