"""Evaluates the expressions and variables of a job file."""
