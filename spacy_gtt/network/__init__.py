"""One BERT as both encoder and pointer decoder, in torch."""
