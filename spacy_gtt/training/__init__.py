"""Resumable training, from a config or from the data alone."""
