"""The benchmarks. Each runs beside a peer, and writes its tables for the page on speed."""
