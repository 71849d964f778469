"""Reading and writing scene files, logs, maps and pictures."""
