"""Break each file operation of a save in turn, and check what survives.

Usage: save-faults.py SCRATCH SCENARIO CLANG...

Every run that had finished must stay readable, the broken run must be saved
whole or not at all, a run that was not saved must say why, and the next run
must work.
"""

import errno
import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from summary import summarize

INPUTS = Path(__file__).parent
GARBAGE = b"not a profile"
# For each: the name pattern, the runs before the broken one, and compiler flags.
SCENARIOS = {
    "first": ("%m", 0, []),
    "small": ("%m", 2, []),
    "large": ("%m", 1, ["-DLARGE"]),
    "stamped": ("%m", 3, ["-DLARGE"]),
    "damaged": ("%m", 1, []),
    "append": ("all", 2, []),
    "continuous": ("%c%m", 2, ["-fprofile-continuous"]),
}


def build(clang, flags):
    cases = "".join(f"case {number}: break;" for number in range(17000))
    Path("large.inc").write_text(f"void large(int X) {{ switch (X) {{ {cases} }} }}")
    subprocess.run([*clang, "-c", INPUTS / "save-faults-inject.c"], check=True)
    instrument = ["-fprofile-instr-generate", "-mllvm", "-enable-value-profiling"]
    sources = [INPUTS / "save-faults.c", "save-faults-inject.o", "-I."]
    subprocess.run([*clang, *instrument, *flags, *sources, "-o", "app"], check=True)


def run(pattern, *arguments, **fault):
    # The second variable makes the runs parts of one, so that they append.
    names = {"LLVM_PROFILE_FILE": f"out/{pattern}", "__LLVM_PROFILE_RT_INIT_ONCE": "1"}
    return subprocess.run(
        ["./app", *arguments], env=names | fault, capture_output=True, text=True
    )


def count_runs(has_values):
    """How many runs are saved. Every part of the profile has to agree."""
    files = [f for f in Path("out").iterdir() if f.read_bytes() != GARBAGE]
    summary = summarize(*files) if files else {}
    runs = summary.get("hitFirst", 0)
    assert summary.get("hitLast", 0) == runs, summary
    targets = summary.get("site", {})
    assert sum(targets.values()) == (runs if has_values else 0), summary
    assert "?" not in targets, summary
    return runs


def main(scratch, scenario, *clang):
    pattern, earlier, flags = SCENARIOS[scenario]
    has_values = scenario != "continuous"
    shutil.rmtree(scratch, ignore_errors=True)
    Path(scratch, "out").mkdir(parents=True)
    os.chdir(scratch)
    build(clang, flags)
    for _ in range(earlier):
        assert run(pattern).returncode == 0
    if scenario == "damaged":
        next(Path("out").iterdir()).write_bytes(GARBAGE)
        earlier = 0
    Path("out").rename("start")

    for fault in ("kill", "tear", "fail", "full"):
        outcomes = set()
        for at in itertools.count(1):
            shutil.rmtree("out", ignore_errors=True)
            shutil.copytree("start", "out")
            # A new target makes the value data grow.
            done = run(pattern, "other", FAULT=fault, FAULT_AT=str(at))
            print(fault, at, done.returncode, done.stderr, flush=True)
            saved = count_runs(has_values) - earlier
            outcomes.add(saved)
            assert saved == 1 or (saved == 0 and done.returncode != 0)
            assert done.returncode in (0, 1, -9)
            if done.returncode == 1:
                assert os.strerror(errno.EDQUOT) in done.stderr
            assert run(pattern).returncode == 0
            assert count_runs(has_values) == earlier + saved + 1
            if scenario == "damaged":
                assert [f.read_bytes() for f in Path("out").glob("*.rejected")] == [
                    GARBAGE
                ]
            if "injected" not in done.stderr:
                break
        # A continuous run that fails to start tries again at its end.
        assert outcomes == {0, 1} or scenario == "continuous"


if __name__ == "__main__":
    main(*sys.argv[1:])
