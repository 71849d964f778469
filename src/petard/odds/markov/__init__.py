"""Hit after hit on one target, as a Markov chain.

A `stages.Process` describes it, and `solver.solve` gives its `findings` by the first engine that
can cope: `graph` (plain Python), `matrix` (NumPy, within a bound), or `sampling`. The last two read
the rules through `rule_cache`.
"""
