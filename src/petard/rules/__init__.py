"""The rule sets. Each stands alone, as pure functions on frozen values."""
