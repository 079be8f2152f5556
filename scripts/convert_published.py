"""Write the authors' test predictions as JSON Lines: preds_s_t.out OUTPUT."""

import sys
from pathlib import Path

from spacy_gtt.formats.muc4 import read_published
from spacy_gtt.pipeline.files import write_documents

if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    write_documents(read_published(source), output)
