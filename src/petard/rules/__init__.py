"""Four games' rules. Each stands alone, as pure functions on frozen values."""
