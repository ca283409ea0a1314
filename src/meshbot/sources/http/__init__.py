"""Read-only requests to Nomad and Consul."""
