"""The paper's experiments. Run from the project's root: spacy project run paper"""
