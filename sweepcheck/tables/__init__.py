"""One question asked of many chains: over a range of graphs, of q and of a model's weight."""
