"""Does Theorem 8.1 hold on this chain?"""
