"""Fetch and verify project.yml's assets under a folder, and fail if one is not right.

`spacy project assets` prints such failures but exits with 0.
"""

import hashlib
import shutil
import sys
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from weasel.util import load_project_config

from spacy_gtt.formats.files import replacing


def checksum(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def fetch(path: Path, url: str, expected: str) -> None:
    remedy = f"Download it yourself, save it as {path}, and run this again."
    try:
        with replacing(path) as draft:
            with urlopen(url, timeout=60) as response, draft.open("wb") as file:
                shutil.copyfileobj(response, file)
            if checksum(draft) != expected:
                sys.exit(f"Error: {url} gave a file without the MD5 {expected}. {remedy}")
    except (OSError, HTTPException) as error:
        sys.exit(f"Error: {url} could not be fetched ({error}). {remedy}")


def main(folder: str) -> None:
    for asset in load_project_config(Path.cwd())["assets"]:
        path, expected = Path(asset["dest"]), asset["checksum"]
        if not path.is_relative_to(folder):
            continue
        if not path.exists():
            fetch(path, asset["url"], expected)
        elif checksum(path) != expected:
            sys.exit(
                f"Error: {path} is corrupt: its MD5 is {checksum(path)}, not {expected}. "
                "Delete it and run this again."
            )
        print(f"Verified {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
