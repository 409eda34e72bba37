"""llvm-profdata merge, on the profiles of generated programs."""

import filecmp
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tally.common import Failure, run, run_all, say, staged
from tallybench import large_program
from tallybench.measure import Setup, compare, duration, print_table, workloads

RUNS = 50
INDEXED_RUNS = 10


@dataclass(frozen=True)
class Case:
    functions: int
    files: int
    programs: int = 1
    indexed: bool = False
    options: Sequence[str] = ()
    # Stock takes minutes for each round of the largest cases.
    with_stock: bool = True


CASES = (
    Case(200, 2),
    Case(200, 20),
    Case(200, 500),
    Case(10_000, 50),
    Case(10_000, 50, programs=5),
    Case(10_000, 500, programs=5),
    Case(150_000, 1),
    Case(150_000, 10),
    Case(150_000, 50),
    Case(150_000, 500, with_stock=False),
    Case(150_000, 50, programs=5, options=("-j", "1")),
    Case(150_000, 50, programs=5, options=("-j", "2")),
    Case(150_000, 500, programs=5, with_stock=False),
    Case(200, 10, indexed=True),
    Case(10_000, 10, indexed=True),
    Case(10_000, 100, indexed=True),
    Case(150_000, 10, indexed=True, options=("-j", "1")),
    Case(150_000, 10, indexed=True, options=("-j", "2")),
    Case(150_000, 100, indexed=True),
)


def _raw_profiles(setup: Setup, functions: int, seed: int) -> list[Path]:
    """RUNS different runs of a position-independent program built by stock clang."""
    folder = workloads() / f"merge-{functions}-{seed}"
    names = [f"{number}.profraw" for number in range(RUNS)]
    if not folder.exists():
        say(f"Training a program of {functions:,} functions")
        with staged(folder) as scratch:
            large_program.generate(scratch, functions, seed)
            clang = (setup.stock / "clang", "-fprofile-generate")
            run_all(((*clang, "-c", c) for c in scratch.glob("*.c")), scratch)
            run(*clang, *sorted(scratch.glob("*.o")), "-o", scratch / "program")
            run_all(
                (
                    ("env", f"LLVM_PROFILE_FILE={name}", "./program", str(number))
                    for number, name in enumerate(names)
                ),
                scratch,
            )
    return [folder / name for name in names]


def _indexed(setup: Setup, raw: Path) -> Path:
    """One run, as stock llvm-profdata stores it."""
    indexed = raw.with_suffix(".profdata")
    if not indexed.exists():
        scratch = raw.with_suffix(".new")
        run(setup.stock / "llvm-profdata", "merge", raw, "-o", scratch)
        scratch.rename(indexed)
    return indexed


def _row(setup: Setup, case: Case, scratch: Path) -> list[str]:
    programs = [
        _raw_profiles(setup, case.functions, seed + 1) for seed in range(case.programs)
    ]
    pool = [file for runs in zip(*programs, strict=True) for file in runs]
    if case.indexed:
        pool = [_indexed(setup, raw) for raw in pool[:INDEXED_RUNS]]
    files = [pool[number % len(pool)] for number in range(case.files)]
    tools = {"tally": setup.tally} | ({"stock": setup.stock} if case.with_stock else {})
    commands = {
        name: (tool / "llvm-profdata", "merge", *case.options, *files, "-o", name)
        for name, tool in tools.items()
    }
    commands["cat"] = ("sh", "-c", 'exec cat "$@" >/dev/null', "sh", *files)
    costs = compare(commands, scratch, setup.repeat)

    tally, stock = costs["tally"], costs.get("stock")
    if stock and not filecmp.cmp(scratch / "tally", scratch / "stock", shallow=False):
        raise Failure(f"the merged profile differs from stock's in {case}")
    return [
        f"{case.functions:,}" + (f" x {case.programs}" if case.programs > 1 else ""),
        " ".join(
            [str(case.files), "indexed" if case.indexed else "raw", *case.options]
        ),
        duration(stock.seconds) if stock else "",
        duration(tally.seconds),
        f"{stock.seconds / tally.seconds:.1f}x" if stock else "",
        duration(costs["cat"].seconds),
        f"{stock.megabytes:.0f} MB" if stock else "",
        f"{tally.megabytes:.0f} MB",
    ]


def main(setup: Setup) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [_row(setup, case, Path(scratch)) for case in CASES]
    header = ("Functions", "Files", "Stock", "Tally", "Speed-up", "`cat`")
    print_table(
        "Merging profiles: CPU time and peak memory, for identical output",
        (*header, "Stock memory", "Tally memory"),
        rows,
    )
