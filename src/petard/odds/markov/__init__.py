"""Hit after hit on one target, as a Markov chain.

A `stages.Process` describes the chain. `solver.solve` returns its `Findings`, from the first engine
that stays within its budget: `graph` (plain Python), `matrix` (NumPy, within a bound), or
`sampling`. The last two read the rules through `rule_cache`. `elimination` finds where a graph
ends if the hits never stop.
"""
