"""Deciding inequalities: proved for all values, refuted at a point, or undecided."""
