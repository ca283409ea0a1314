"""A made-up mesh that answers as Nomad and Consul do, for running the examples in playbooks."""
