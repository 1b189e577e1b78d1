"""Pure functions from items and translations to verdicts, and from verdicts to rates."""
