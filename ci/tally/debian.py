"""Debian's source packages, fetched without touching the system's apt set-up."""

import hashlib
import re
from pathlib import Path

from tally.common import Failure, cache, run, say, staged


def _apt_options() -> list[str]:
    """Point apt at a private `deb-src` twin of the system's sources."""
    state = cache() / "apt"
    for folder in ("sources", "lists/partial"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    system = Path("/etc/apt")
    for file in [*system.glob("sources.list"), *system.glob("sources.list.d/*")]:
        text = re.sub(r"(?m)^\s*deb\s", "deb-src ", file.read_text())
        text = re.sub(r"(?m)^Types:.*", "Types: deb-src", text)
        if "debian" in text:
            (state / "sources" / file.name).write_text(text)
    return [
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={state / 'sources'}",
        f"-oDir::State::Lists={state / 'lists'}",
        f"-oDir::Cache={state}",
    ]


def download(package: str) -> Path:
    """Return the `.dsc` file of a source package, given as NAME or NAME=VERSION."""
    folder = cache() / "downloads" / package.partition("=")[0]
    if not folder.exists():
        say(f"Downloading the source of {package}")
        options = _apt_options()
        run("apt-get", *options, "update")
        with staged(folder) as scratch:
            run("apt-get", *options, "source", "--download-only", package, cwd=scratch)
    for description in folder.glob("*.dsc"):
        return description
    raise Failure(f"{folder} has no .dsc file. Delete it to download it again.")


def verify(file: Path, sha256: str) -> None:
    with file.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if found != sha256:
        raise Failure(
            f"{file} has the wrong checksum: SHA-256 {found}, expected {sha256}.\n"
            f"Delete {file.parent} to download it again."
        )
