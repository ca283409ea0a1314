"""Jobs, allocations, tasks and nodes."""
