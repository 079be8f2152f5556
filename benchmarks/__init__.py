"""Speed and memory. Run from the project's root, on an otherwise idle machine."""
