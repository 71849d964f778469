"""The JSON API. The GM's screen makes its changes through it too."""
