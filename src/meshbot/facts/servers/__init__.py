"""The agents' settings and the servers' quorum."""
