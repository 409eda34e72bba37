"""Profile use after the sources have moved: what is applied, and what it costs."""

import json
import mmap
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from tally.common import Command, run, say
from tallybench import large_program
from tallybench.builder import build
from tallybench.measure import Setup, compare, duration, print_table
from tallybench.programs import PROGRAMS, Program, corpus

ROUNDS_PER_REPEAT = 10
FUNCTIONS_PER_FILE = 50
# The functions of a profile, and the percentage of them that are static.
PROFILES = ((200, 30), (150_000, 30), (150_000, 100))
SMALL_FILE = """
__attribute__((noinline)) static int work(int n) {
  int sum = 0;
  while (n-- > 0)
    sum += __builtin_popcount(n) > 3 ? n : sum / 3;
  return sum;
}
int main(int argc, char **argv) { return !work(argc * 1000); }
"""


def _code(executable: Path) -> bytes:
    text = executable.with_suffix(".text")
    run("objcopy", "-Obinary", "-j.text", executable, text)
    return text.read_bytes()


def _moved_row(setup: Setup, program: Program, trainer: Path, top: Path) -> list[str]:
    # Paths of one length keep __FILE__ from shifting the addresses in the code.
    old, new = (replace(program, location=top / name) for name in ("old", "new"))
    for copy in (old, new):
        copy.tree().symlink_to(program.tree())
    trained = build(
        old, trainer, top / "train/program", f"-fprofile-generate={top}/raw"
    )
    run(trained.executable, *program.training, cwd=corpus())
    profile = top / "merged.profdata"
    run(trainer / "llvm-profdata", "merge", top / "raw", "-o", profile)

    use = (f"-fprofile-use={profile}", "-fsave-optimization-record")
    in_place = build(old, setup.tally, top / "in-place/program", *use).executable
    moved = build(new, setup.tally, top / "moved/program", *use).executable
    audit = (setup.tally / "llvm-profdata", "audit", "--json", profile, moved.parent)
    return [
        f"{json.loads(run(*audit))['applied']['percent']:.4g}%",
        "yes" if _code(moved) == _code(in_place) else "no",
        duration(compare({"audit": audit}, top, setup.repeat)["audit"].seconds),
    ]


def _large_profile(functions: int, static_percent: int) -> str:
    """A text profile with the names and sizes of a large C++ program."""
    rng = random.Random(1)
    types = [f"RKN{large_program.ident(rng)}E" for _ in range(1000)]
    lines = [":ir"]
    for serial in range(functions):
        name = large_program.mangle(rng, large_program.ident(rng), types, serial)
        if serial % 100 < static_percent:
            name = f"/src/project/lib/file{serial // FUNCTIONS_PER_FILE}.cpp;{name}"
        counters = 1 + min(300, int(rng.lognormvariate(0.8, 1.35)))
        lines += [name, str(rng.getrandbits(60)), str(counters), *["7"] * counters]
    return "\n".join(lines) + "\n"


def _lookup_row(setup: Setup, functions: int, percent: int, top: Path) -> list[str]:
    for name in ("old.c", "new.c"):
        (top / name).write_text(SMALL_FILE)
    (top / "large.proftext").write_text(_large_profile(functions, percent))
    run(setup.stock / "clang", "-O2", "-fprofile-generate=raw", "old.c", cwd=top)
    run(top / "a.out", cwd=top)
    merge = ("merge", "large.proftext", "raw", "-o", "large.profdata")
    run(setup.stock / "llvm-profdata", *merge, cwd=top)

    profile = (top / "large.profdata").read_bytes()
    (top / "pages.profdata").write_bytes(profile + bytes(-len(profile) % mmap.PAGESIZE))

    flags = ("-O2", "-fprofile-use=large.profdata", "-c")
    pages = ("-O2", "-fprofile-use=pages.profdata", "-c")
    commands: dict[str, Command] = {
        "stock": (setup.stock / "clang", *flags, "old.c"),
        "in place": (setup.tally / "clang", *flags, "old.c"),
        "renamed": (setup.tally / "clang", *flags, "new.c"),
        "stock, whole pages": (setup.stock / "clang", *pages, "old.c"),
        "whole pages": (setup.tally / "clang", *pages, "old.c"),
    }
    costs = compare(commands, top, setup.repeat * ROUNDS_PER_REPEAT)
    return [f"{cost.seconds * 1000:.1f} ms" for cost in costs.values()]


def main(setup: Setup) -> None:
    rows = []
    for program in PROGRAMS:
        say(f"Building {program.name}")
        for trainer, tools in {"Stock": setup.stock, "Tally": setup.tally}.items():
            with tempfile.TemporaryDirectory() as scratch:
                cells = _moved_row(setup, program, tools, Path(scratch))
            rows.append([program.name, trainer, *cells])
    print_table(
        "Built from another directory than in training",
        ("Program", "Trained by", "Counts applied", "Same code", "audit"),
        rows,
    )

    rows = []
    for functions, percent in PROFILES:
        with tempfile.TemporaryDirectory() as scratch:
            cells = _lookup_row(setup, functions, percent, Path(scratch))
        rows.append([f"{functions:,}", f"{percent}%", *cells])
    print_table(
        "Compiling a small file with a large profile: CPU time",
        (
            *("Functions", "Static", "Stock", "Tally", "Tally, file renamed"),
            *("Stock, whole pages", "Tally, whole pages"),
        ),
        rows,
    )
