"""Each ruling's odds, and the answer that holds them."""
