"""SQuAD, in which every question about a paragraph is a role."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .records import Record, template_record
from .sources import read_json, read_lines

_FUNCTION_WORDS = re.compile(r"(?i)what|which|is|was|are|were|the|an?|did|does|do|has|have|had")
_WHAT_IS = re.compile(r"(?i)(?:what|who|which) (?:is|was|are|were) (?:the |a |an )?(.{3,40}?)\W*$")
_HOW_MANY = re.compile(r"(?i)how many (.*?)\W*$")


def read_squad(assets: Path) -> Iterator[Record]:
    """Read each paragraph with its questions, and up to two that its article answers elsewhere."""
    rng = random.Random("squad")
    for title, paragraphs in _articles(assets / "sources/squad").items():
        questions = [question for paragraph in paragraphs for question in paragraph["qas"]]
        for number, paragraph in enumerate(paragraphs):
            text, own = paragraph["context"], paragraph["qas"]
            absent = [
                question
                for question in rng.sample(questions, min(2, len(questions)))
                if question["answers"]
                and question["answers"][0]["text"].lower() not in text.lower()
            ]
            wordings = {f"q{i}": _wordings(q["question"]) for i, q in enumerate(own + absent)}
            fill = {
                f"q{i}": [[answer["text"] for answer in q["answers"] if answer["text"] in text]]
                for i, q in enumerate(own)
            }
            yield template_record(f"squad/{title}/{number}", text, wordings, fill)


def _articles(folder: Path) -> dict[str, list[Any]]:
    """Read each article's paragraphs, from the authors' files or from a rebuilt copy."""
    articles = defaultdict(list)
    for name in ("train-v1.1", "dev-v2.0"):
        if (rebuilt := folder / f"{name.replace('-', '_')}.rebuilt.jsonl").exists():
            for paragraph in read_lines(rebuilt):
                articles[paragraph["title"]].append(paragraph)
        else:
            for article in read_json(folder / f"{name}.json")["data"]:
                articles[article["title"]] += article["paragraphs"]
    return articles


def _wordings(question: str) -> list[str]:
    """Word a question as it stands, and as the name of a column."""
    question = " ".join(question.split())
    words = [word for word in question.rstrip("?").split() if not _FUNCTION_WORDS.fullmatch(word)]
    wordings = [question, " ".join(words) or question]
    if found := _WHAT_IS.match(question):
        wordings += [found[1]] * 3
    elif found := _HOW_MANY.match(question):
        wordings.append(f"number of {found[1]}")
    return wordings
