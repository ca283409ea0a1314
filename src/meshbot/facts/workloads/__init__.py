"""A task group over its life: where it runs, how its deployment goes, and whether it serves."""
