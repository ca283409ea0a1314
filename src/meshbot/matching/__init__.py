"""Says which symptoms a paste shows."""
