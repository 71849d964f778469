"""Answers as text and CSV. It reads only `contents`, and knows no particular kind of answer."""
