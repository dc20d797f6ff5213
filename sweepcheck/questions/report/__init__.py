"""Everything about one instance, on one page."""
