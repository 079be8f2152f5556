"""Extraction from millions of documents, on Ray Data. Needs the extra `ray`."""
