"""The distance from the target after each step."""
