"""The benchmarks. Each runs beside a peer, keeps its table in `results/`, and rewrites the speed page."""
