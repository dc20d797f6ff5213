"""Proved bounds on the mixing time, and the verdict on Theorem 8.1."""
