"""What a proxy says of itself."""
