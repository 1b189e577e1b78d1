"""Build the book from the chapters, with its explorer, slides and handouts."""

from pathlib import Path

# The folder with book/ and notebooks/: a copy inside an installed package, or else the checkout.
INSTALLED = Path(__file__).with_name("sources")
PROJECT = INSTALLED if INSTALLED.is_dir() else Path(__file__).resolve().parents[3]
