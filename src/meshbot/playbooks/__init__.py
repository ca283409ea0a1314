"""Loads and validates playbooks."""
