"""Sentences, words and amounts, in any language."""
