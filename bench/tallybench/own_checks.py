"""Programs' own makefiles and checks, instrumented and then optimised."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tally.common import CORES, Command, run, say
from tallybench.measure import Setup, measure, print_table, side_by_side
from tallybench.programs import INPUTS, PROGRAMS, Program

LUA, _, ZSTD, _ = PROGRAMS


@dataclass(frozen=True)
class Checked:
    program: Program
    # The arguments of `make` that build it, and the commands that check it.
    targets: Sequence[str]
    checks: Sequence[Command]


CHECKED = (
    # Lua's release comes without its test suite: `make test` only starts it.
    Checked(
        LUA, ["posix"], [["make", "test"], ["src/lua", INPUTS / "mix.lua", "3", "1"]]
    ),
    Checked(
        ZSTD, ["-Ctests", "zstd", "datagen"], [["make", "-Ctests", "-ozstd", "check"]]
    ),
)


def _cycle(checked: Checked, tools: Path, scratch: Path) -> dict[str, float]:
    tree, raw, merged = scratch / "tree", scratch / "raw", scratch / "merged.profdata"
    seconds = {}
    for stage, flag in (
        ("instrumented", f"-fprofile-generate={raw}"),
        ("optimised", f"-fprofile-use={merged}"),
    ):
        shutil.copytree(checked.program.tree(), tree, symlinks=True)
        make = ("make", f"-j{CORES}", f"CC={tools}/clang {flag}", *checked.targets)
        seconds[f"Build, {stage}"] = measure(make, tree).seconds
        checks = (measure(check, tree).seconds for check in checked.checks)
        seconds[f"Check, {stage}"] = sum(checks)
        run(tools / "llvm-profdata", "merge", raw, "-o", merged)
        shutil.rmtree(tree)
    return seconds


def main(setup: Setup) -> None:
    rows = []
    for checked in CHECKED:
        name, cycles = checked.program.name, []
        for tools in (setup.stock, setup.tally):
            say(f"Checking {name} with {tools}")
            with tempfile.TemporaryDirectory() as scratch:
                cycles.append(_cycle(checked, tools, Path(scratch)))
        for stage, stock in cycles[0].items():
            rows.append([name, stage, *side_by_side(stock, cycles[1][stage])])
    header = ("Program", "Stage", "Stock", "Tally", "Speed-up")
    print_table("Programs' own checks, which all pass: CPU time", header, rows)
