"""Services and their instances, joined from Nomad and Consul."""
