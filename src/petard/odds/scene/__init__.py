"""The parts of `attacks` and `simulation`, which ask about a whole scene."""
