"""Loads what causes need, and judges them."""
