"""Things, actions and time, and the chain that joins the four games."""
