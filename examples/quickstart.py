"""Print the ready model's template for a text file."""

import sys
from pathlib import Path

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("gtt_template_filler")
doc = nlp(Path(sys.argv[1]).read_text(encoding="utf-8"))

for role, spans in doc._.template.items():
    print(f"{role:8}", "; ".join(f"{span.text} ({span._.gtt_score:.2f})" for span in spans))
