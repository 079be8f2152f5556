"""Wordpieces, windows, and templates as sequences of pointers."""
