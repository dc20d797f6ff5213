"""Every q at once."""
