"""Damages a profile in each of its formats, and gives it to the tools.

Each --user is a command that reads mutated.profdata. It gets the damaged
indexed profiles, and the merges of the other damaged ones that were accepted.
"""

import argparse
import random
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

INDEXED = Path("mutated.profdata")
NUMBERS = (0, 1, 2, 7, 255, 256, 2**31, 2**32 - 1, 2**40, 2**63, 2**64 - 8, 2**64 - 1)


def damage_bytes(rng, data):
    at = rng.randrange(len(data))
    kind = rng.randrange(5)
    if kind == 0:
        return data[:at]
    if kind == 1:
        return data[:at] + bytes([rng.randrange(256)]) + data[at + 1 :]
    size = rng.choice((2, 4, 8))
    at -= at % size
    old = int.from_bytes(data[at : at + size], "little")
    new = old + rng.choice((-8, -1, 1, 8)) if kind == 2 else rng.choice(NUMBERS)
    return data[:at] + (new % 256**size).to_bytes(size, "little") + data[at + size :]


def damage_lines(rng, data):
    lines = [line for line in data.splitlines() if line and line[:1] != b"#"]
    at = rng.randrange(len(lines))
    number = b"%d" % rng.choice(NUMBERS)
    lines[at : at + rng.randrange(3)] = rng.choice(
        ([], [number], [number] * 2, [b"$" + number], [rng.choice(lines)])
    )
    return b"\n".join(lines)


def accepts(file, *command):
    result = subprocess.run(command, capture_output=True, timeout=300, check=False)
    said = result.stderr.decode(errors="replace")
    if result.returncode not in (0, 1) or "Stack dump" in said:
        sys.exit(f"crashed: {shlex.join(command)}\n{said}")
    if result.returncode and file.name not in said:
        sys.exit(f"did not name the file: {shlex.join(command)}\n{said}")
    return result.returncode == 0


def try_file(file, users):
    accepts(file, "llvm-profdata", "show", "--json", file.name)
    output = "again.profdata" if file == INDEXED else INDEXED.name
    merged = accepts(file, "llvm-profdata", "merge", *[file.name] * 2, "-o", output)
    if merged or file == INDEXED:
        for user in users:
            accepts(INDEXED, *shlex.split(user))
    return merged


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--rounds", type=int, required=True)
    parser.add_argument("--user", action="append", default=[])
    args = parser.parse_args()

    rng = random.Random(args.seed)
    merge = ("llvm-profdata", "merge", args.raw)
    subprocess.run((*merge, "-o", INDEXED), check=True)
    for user in args.user:
        subprocess.run(shlex.split(user), stdout=subprocess.DEVNULL, check=True)
    text = subprocess.check_output((*merge, "--text"))
    for file, intact, damage in (
        (INDEXED, INDEXED.read_bytes(), damage_bytes),
        (Path("mutated.profraw"), args.raw.read_bytes(), damage_bytes),
        (Path("mutated.proftext"), text, damage_lines),
    ):
        merged = Counter()
        for _ in range(args.rounds):
            file.write_bytes(damage(rng, intact))
            merged[try_file(file, args.user)] += 1
        if len(merged) != 2:
            sys.exit(f"{file}: the damage must sometimes be refused, and sometimes not")


if __name__ == "__main__":
    main()
