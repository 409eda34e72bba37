"""Which files a compile command reads."""

import os
import re
import subprocess
from functools import cache

# Added to a depfile's name, for one that prescan.py wrote ahead of the build. Its
# time of modification is when that scan began.
PRESCANNED = ".scan"


@cache
def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except FileNotFoundError:
        return None


def value(command: list[str], option: str) -> str:
    return command[command.index(option) + 1]


def without(command: list[str], *options: str) -> list[str]:
    """Remove each of the options, with its value."""
    kept = list(command)
    for option in options:
        at = kept.index(option)
        del kept[at : at + 2]
    return kept


def without_depfile(command: list[str]) -> list[str]:
    return [word for word in without(command, "-MT", "-MF") if word != "-MD"]


def prerequisites(rule: bytes) -> list[str]:
    """The files that a Make-style rule lists."""
    listed = os.fsdecode(rule).replace("\\\n", " ").partition(": ")[2]
    if "\\" not in listed and "$" not in listed:
        return listed.split()
    words = re.findall(r"(?:\\.|\S)+", listed)
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def write_depfile(command: list[str], paths: list[str]) -> None:
    names = (re.sub(r"([ #])", r"\\\1", "\0".join(paths))).replace("$", "$$")
    with open(value(command, "-MF"), "wb") as stream:
        stream.write(os.fsencode(value(command, "-MT").replace(" ", "\\ ") + ": "))
        stream.write(os.fsencode(names.replace("\0", " ") + "\n"))


def take_prescanned(command: list[str]) -> list[str]:
    """What a scan ahead of the build found, unless one of those files has changed."""
    path = value(command, "-MF") + PRESCANNED
    try:
        scanned = os.stat(path).st_mtime_ns
        listed = prerequisites(read(path) or b"")
        os.remove(path)
        return listed if all(os.stat(f).st_ctime_ns < scanned for f in listed) else []
    except FileNotFoundError:
        return []


def scan(command: list[str]) -> list[str]:
    """The files that a command reads, or none if it cannot be preprocessed."""
    listing = [*without(without_depfile(command), "-o"), "-M"]
    done = subprocess.run(listing, capture_output=True, check=False)
    return [] if done.returncode else prerequisites(done.stdout)
