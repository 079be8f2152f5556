"""The spaCy component, and everything else that needs spaCy."""
