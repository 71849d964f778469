"""The shape of the scene file: reading things from its keys, and writing them back."""
