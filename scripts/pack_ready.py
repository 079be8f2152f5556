"""Write a trained pipeline as a ready model: PIPELINE FILE.safetensors."""

import sys
from pathlib import Path

from spacy_gtt.model.difference import write_difference
from spacy_gtt.pipeline.loading import ModelChoice, filler_of, open_pipeline

RANK = 40
MOST_BYTES = 15_000_000


def main(pipeline: str, file: str) -> None:
    extractor = filler_of(open_pipeline(ModelChoice(pipeline, "cpu"))).owner.extractor
    if not 0 < extractor.recipe.learning.low_rank <= RANK:
        sys.exit(f"Error: train with learning.low_rank from 1 to {RANK}, as ready.cfg does.")
    write_difference(extractor, Path(file), extractor.recipe.learning.low_rank)
    size = Path(file).stat().st_size
    print(f"Wrote {file}: {size / 1e6:.1f} MB")
    if size > MOST_BYTES:
        sys.exit(f"Error: that is over {MOST_BYTES / 1e6:.0f} MB. Train at a lower rank.")


if __name__ == "__main__":
    main(*sys.argv[1:])
