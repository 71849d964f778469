"""The odds of dice, and of any rule that rolls them."""
