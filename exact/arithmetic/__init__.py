"""Runs of a process: in integers, or in floats with a proved bound on the error."""
