"""What every fact is made of: values that may be unknown, typed replies, and the store of what was read."""
