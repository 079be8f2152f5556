"""CEAF-TF, and what is derived from its counts."""
