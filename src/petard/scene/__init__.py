"""The things on the table, the actions on them, and the consequences that join the rule sets."""
