"""What the GM and the players are shown of a scene, as typed values."""
