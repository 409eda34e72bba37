"""Damage a %m file in every place in turn, and run the program on it.

Usage: save-damaged.py APP, in an empty directory. APP is save-faults.c.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from summary import summarize


def run():
    environment = {"LLVM_PROFILE_FILE": "out/%m.profraw"}
    done = subprocess.run(sys.argv[1], env=environment, capture_output=True, check=True)
    return done.stderr


run()
(path,) = Path("out").iterdir()
good = path.read_bytes()
flipped = [good[:i] + bytes([b ^ 0x55]) + good[i + 1 :] for i, b in enumerate(good)]
cut = [good[:size] for size in range(1, len(good), 7)]
Path("trusted").mkdir()
for number, bad in enumerate([*flipped, *cut, good + b"tail", good + good]):
    shutil.rmtree("out")
    Path("out").mkdir()
    path.write_bytes(bad)
    if b"It was renamed" in run():
        assert Path(f"{path}.1.rejected").read_bytes() == bad, number
        assert len(path.read_bytes()) == len(good), number
    else:
        # Nothing shows that a count, a value or padding has changed.
        assert number < len(flipped), number
        path.rename(f"trusted/{number}")
assert summarize("trusted")["hitFirst"]
assert len(list(Path("trusted").iterdir())) < len(good) / 2
