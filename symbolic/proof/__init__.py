"""The proof of Theorem 8.1 as data, and its closed form."""
