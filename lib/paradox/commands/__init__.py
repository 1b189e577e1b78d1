"""The commands. Each is a function whose docstring is its help, beside one that adds its options.

A command imports what it needs when it runs, so that `--help` is instant.
"""
