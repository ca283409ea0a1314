"""Turns verdicts into a report: grouped, worded, ranked and with fixes."""
