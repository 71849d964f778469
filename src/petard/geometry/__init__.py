"""Lines into sections and zones, and what an area catches. It knows no rule."""
