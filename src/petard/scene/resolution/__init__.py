"""What an attack reaches, the queue of its consequences, and the clock."""
