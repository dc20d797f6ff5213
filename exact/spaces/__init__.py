"""States up to symmetry, listed in layers, and the sparse steps between layers."""
