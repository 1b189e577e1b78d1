"""The ways in which a command fails, each with a message that is meant for the user."""


class InputError(ValueError):
    """A file, option or parameter is wrong. Commands exit with status 2."""


class ToolError(RuntimeError):
    """A translation system, a download or another program failed. Commands exit with status 1."""


class GateFailed(Exception):
    """The results are written, and do not meet the bar that the user set. Commands exit with status 3."""
