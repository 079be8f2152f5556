"""The whole model without spaCy: learning, prediction, tuning and storage."""
