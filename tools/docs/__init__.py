"""Generates docs/reference from the source: `python -m tools.docs`."""
