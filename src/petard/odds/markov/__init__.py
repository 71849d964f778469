"""Hit after hit on one target, as a Markov chain. Start at `solver`."""
