"""The questions, each written once, against a process."""
