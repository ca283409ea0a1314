"""Who calls whom, where a call goes, and whether it is allowed."""
