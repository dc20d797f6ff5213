"""The state space: its classes and its transition matrix."""
