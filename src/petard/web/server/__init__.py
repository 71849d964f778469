"""What every route stands on: access checks, the open tables, live feeds and background work."""
