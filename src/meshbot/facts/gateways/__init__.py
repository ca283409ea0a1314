"""Ingress, terminating, API and mesh gateways."""
