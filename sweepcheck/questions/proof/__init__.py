"""The proof of Theorem 8.1, link by link."""
