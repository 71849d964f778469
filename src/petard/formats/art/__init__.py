"""Drawing maps: a plan for those that came without a picture, damage, and labels."""
