"""Corpus, recipes, fairseq runs and export."""
