"""Consul's tokens, their rights, and how workloads log in for them."""
