"""Parses HCL and JSON into one tree that knows its place in the text."""
