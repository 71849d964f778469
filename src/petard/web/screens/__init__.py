"""The parts of the GM's and the players' pages that are redrawn as the table changes."""
