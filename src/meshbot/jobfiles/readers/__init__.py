"""Reads jobs and config entries into the shapes of the APIs."""
