"""Distances as rational functions of q."""
