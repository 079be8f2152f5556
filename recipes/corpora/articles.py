"""The texts of the real articles that the files in data/ label by id."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from .events import read_famus_sources
from .sources import Joined, read_json, read_lines

# The labels quote the texts as they are made here, so a change here calls for new labels.
_WORDS, _FAMUS_WORDS = 520, 400
_SENTENCE_END = re.compile(r"[.!?][\"”]?(?=\s|$)")


@dataclass(frozen=True)
class Article:
    split: str
    text: str


def read_articles(assets: Path, ids: Container[str]) -> dict[str, Article]:
    """Read the openings of the articles with these ids."""
    return {
        id: Article(split, _opening(_untokenize(text) if split == "train" else text, words))
        for id, split, text, words in _candidates(assets)
        if id in ids
    }


def _candidates(assets: Path) -> Iterator[tuple[str, str, str, int]]:
    """Yield each id, split, text and limit on words. The texts for training are tokenized."""
    folder = assets / "sources/wikievents"
    for id, article in read_json(folder / "train_gttformat.json").items():
        yield f"wikievents/{id}", "train", article["doctext"], _WORDS
    for split in ("dev", "test"):
        for article in read_lines(folder / f"{split}.jsonl"):
            text = " ".join(sentence[1] for sentence in article["sentences"])
            yield f"wikievents/{article['doc_id']}", split, text, _WORDS
    for report in read_lines(assets / "sources/gvdb/data/gvdb/splits/test.json"):
        text = " ".join(chain.from_iterable(report["full_text"]))
        yield f"gvdb/{report['doc_key']}", "train", text, _WORDS
    for source in read_famus_sources(assets):
        yield f"famus/{source['id']}", "train", source["text"], _FAMUS_WORDS


def _opening(text: str, limit: int) -> str:
    """Keep whole sentences, up to `limit` words."""
    words = list(re.finditer(r"\S+", text))
    if len(words) > limit and (ends := list(_SENTENCE_END.finditer(text, 0, words[limit].start()))):
        return text[: ends[-1].end()]
    return " ".join(text.split(" ")[:limit])


def _untokenize(text: str) -> str:
    """Close up contractions, numbers and quotations too, which `Joined` leaves open."""
    text = re.sub(r" ?([\u2019']) (s|t|re|ve|ll|d|m)\b", r"\1\2", Joined(text.split()).text)
    text = re.sub(r"(?<=\d)([,.:]) (?=\d)", r"\1", text).replace("“ ", "“").replace(" ”", "”")
    return re.sub(r'" ([^"]*?) "', r'"\1"', text).replace("U. S.", "U.S.")
