"""Benchmarks: `make bench`. They print figures and are no tests."""
