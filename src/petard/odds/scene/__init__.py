"""The machinery behind `attacks` and `simulation`, which give the odds on a whole scene."""
