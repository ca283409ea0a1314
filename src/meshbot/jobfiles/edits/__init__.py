"""Applies a fix to a job or an entry, and writes it as a diff."""
