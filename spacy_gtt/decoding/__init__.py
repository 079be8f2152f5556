"""Greedy, batched decoding of templates under constraints."""
