"""Answers as text and CSV, made from their `contents` with no knowledge of their kind."""
