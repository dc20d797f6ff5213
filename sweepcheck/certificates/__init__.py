"""Answers saved with their evidence, for the standalone verifier to check."""
