"""Models: which states there are, and what each weighs."""
