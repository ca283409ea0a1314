"""What `why`, `check`, `scan`, `lint` and `snapshot` each examine."""
