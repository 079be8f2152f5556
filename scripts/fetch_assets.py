"""Fetch and verify project.yml's assets under some folders, and fail if one is not right.

`spacy project assets` prints such failures but exits with 0. An archive beside a folder, such
as assets/sources.tar.xz, takes the place of that folder's downloads.
"""

import hashlib
import lzma
import sys
import tarfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from weasel.util import load_project_config

from spacy_gtt.formats.files import replacing


def checksum(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def fetch(path: Path, url: str, expected: str | None) -> None:
    remedy = f"Download it yourself, save it as {path}, and run this again."
    try:
        with replacing(path) as draft:
            # Only a read of the whole response notices that it was cut short.
            with urlopen(url, timeout=60) as response:
                draft.write_bytes(response.read())
            if expected and checksum(draft) != expected:
                sys.exit(f"Error: {url} gave a file without the MD5 {expected}. {remedy}")
    except (OSError, HTTPException) as error:
        sys.exit(f"Error: {url} could not be fetched ({error}). {remedy}")


def unpack(path: Path, folder: Path) -> None:
    """Unpack the files that are missing, or that a stopped run left short."""

    def is_wanted(member: tarfile.TarInfo) -> bool:
        copy = folder / member.name
        return member.isfile() and (not copy.exists() or copy.stat().st_size < member.size)

    try:
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter(is_wanted, archive), filter="data")
    except (OSError, EOFError, tarfile.TarError, lzma.LZMAError) as error:
        sys.exit(
            f"Error: {path} could not be unpacked ({error}). "
            "Replace it, or delete it to download the files."
        )
    print(f"Unpacked {path}")


def verify(path: Path, expected: str) -> None:
    if checksum(path) != expected:
        sys.exit(
            f"Error: {path} is corrupt: its MD5 is {checksum(path)}, not {expected}. "
            "Delete it and run this again."
        )
    print(f"Verified {path}")


def main(*folders: str) -> None:
    assets = load_project_config(Path.cwd())["assets"]
    for folder in map(Path, folders):
        archive = Path(f"{folder}.tar.xz")
        if archive.exists():
            unpack(archive, folder)
        for asset in assets:
            path, expected = Path(asset["dest"]), asset.get("checksum")
            if not path.is_relative_to(folder):
                continue
            if not (path.exists() or archive.exists()):
                fetch(path, asset["url"], expected)
                print(f"Fetched {path}")
            if expected and path.exists():
                verify(path, expected)


if __name__ == "__main__":
    main(*sys.argv[1:])
