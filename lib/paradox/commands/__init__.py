"""A module for each command: its docstring is its help, beside `add_arguments` and `act`.

An action imports what it needs when it runs, so that `--help` is instant.
"""
