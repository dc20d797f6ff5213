"""The chain in the formats that other tools read."""
