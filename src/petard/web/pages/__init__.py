"""The routes that return HTML, and the forms in them."""
