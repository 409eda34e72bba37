"""Check that a merge gives one result in any order, on threads and as a tree.

usage: merge-orders.py SEEDS
"""

import random
import subprocess
import sys
from pathlib import Path

HASHES = (1, 5, 9, 13, 2**60 + 1, 2**64 - 1)


def value_site(rng, kind):
    names = [f"t{n}" for n in range(6)] if kind != 1 else [str(n) for n in range(6)]
    targets = rng.sample(names, rng.randrange(5))
    if kind != 1:
        targets += ["** External Symbol **"] * rng.randrange(3)
    return [len(targets), *(f"{name}:{rng.randint(1, 3)}" for name in targets)]


def record(rng, name):
    """Now and then, it cannot be added to others of its name and hash."""
    counts = [rng.choice((0, 1, 7, 2**62)) for _ in range(rng.choice((2, 2, 2, 3)))]
    if name == "pseudo":
        return [name, 1, 2, rng.choice((1, 2**64 - 1, 2**64 - 2)), 0]
    bitmap = [rng.randrange(256) for _ in range(rng.choice((1, 1, 1, 2)))]
    lines = [name, rng.choice(HASHES), len(counts), *counts]
    lines += [f"${len(bitmap)}", *bitmap, 3]
    for kind in range(3):
        sites = rng.choice((1, 1, 1, 2))
        lines += [kind, sites]
        for _ in range(sites):
            lines += value_site(rng, kind)
    return lines


def profile(rng):
    lines = [":ir", ":temporal_prof_traces", 1, 1, 1, ",".join(rng.sample("abc", 2))]
    for name in rng.sample(["a", "b", "c", "pseudo"], 3):
        lines += record(rng, name)
    return "".join(f"{line}\n" for line in lines)


def merge(output, inputs, *options):
    command = ["llvm-profdata", "merge", "--keep-vtable-symbols", "-o", output]
    command += [f"--weighted-input={weight},{name}" for name, weight in inputs]
    subprocess.run([*command, *options], check=True, stderr=subprocess.DEVNULL)
    return Path(output).read_bytes()


def check(seed):
    rng = random.Random(seed)
    inputs = [(f"in-{n}", rng.choice((1, 1, 3))) for n in range(8)]
    for name, _ in inputs:
        Path(name).write_text(profile(rng))
    few_traces = "--temporal-profile-trace-reservoir-size=3"
    want = merge("want", inputs, "-j=1")
    sampled = merge("want-sampled", inputs, "-j=1", few_traces)

    rng.shuffle(inputs)
    assert merge("got", inputs, "-j=1") == want, f"seed {seed}: order"
    assert merge("got", inputs, "-j=3") == want, f"seed {seed}: threads"
    assert merge("got", inputs, "-j=1", few_traces) == sampled, f"seed {seed}: sample"
    cut = rng.randrange(1, len(inputs))
    merge("left", inputs[:cut])
    merge("right", inputs[cut:])
    assert merge("got", [("right", 1), ("left", 1)]) == want, f"seed {seed}: tree"


for seed in range(int(sys.argv[1])):
    check(seed)
