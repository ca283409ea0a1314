"""The conditions and templates of playbooks."""
