"""The pair of chains in the proof of Theorem 8.1."""
