"""The manual analysis: draw inconsistent pairs, have them labelled, and compare the labellers."""
