"""What all the routes share: access checks, the open tables, live feeds and background work."""
