"""Timings beside the peers. Run `python -m benchmarks`; docs/performance.md has the method."""
