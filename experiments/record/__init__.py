"""The recorders, which write the tables of `paradox.study.results`."""
