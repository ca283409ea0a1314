"""The kinds of resource that meshbot reads, and what it keeps of each."""
