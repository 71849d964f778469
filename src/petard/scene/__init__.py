"""What is on the table, the actions on it, the chain between rule sets, and the clock."""
