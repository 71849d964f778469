"""The odds of each ruling that needs no scene, computed with `dice` and `markov`."""
