"""Short runs of generated programs, which mostly start and save their profile."""

import shutil
import statistics
import tempfile
from pathlib import Path

from tally.common import run, run_all, say
from tallybench import large_program
from tallybench.measure import Setup, children_seconds, print_table

RUNS_PER_REPEAT = 20
# The functions of a program, and the percentage of its live ones that a run calls.
CASES = {200: ("1",), 10_000: ("1",), 150_000: ("1", "70")}


def _build(tools: Path, sources: Path, folder: Path) -> Path:
    folder.mkdir()
    clang = (tools / "clang", f"-fprofile-generate={folder}/raw")
    run_all(((*clang, "-c", source) for source in sources.glob("*.c")), folder)
    run(*clang, *sorted(folder.glob("*.o")), "-o", folder / "program")
    return folder / "program"


def _seconds(program: Path, seed: int, percent: str) -> float:
    start = children_seconds()
    run(program, str(seed), percent)
    return children_seconds() - start


def _row(setup: Setup, programs: list[Path], percent: str) -> list[str]:
    for program in programs:
        shutil.rmtree(program.parent / "raw", ignore_errors=True)
    rounds = [
        [_seconds(program, seed, percent) for program in programs]
        for seed in range(setup.repeat * RUNS_PER_REPEAT)
    ]
    # The mean counts the first runs too, which create and check the file.
    stock, tally = map(statistics.fmean, zip(*rounds, strict=True))
    return [f"{stock * 1000:.2f} ms", f"{tally * 1000:.2f} ms", f"{tally / stock:.2f}"]


def main(setup: Setup) -> None:
    rows = []
    for functions, percents in CASES.items():
        say(f"Building a program of {functions:,} functions")
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            large_program.generate(scratch, functions)
            programs = [
                _build(setup.stock, scratch, scratch / "stock"),
                _build(setup.tally, scratch, scratch / "tally"),
            ]
            for percent in percents:
                cells = _row(setup, programs, percent)
                rows.append([f"{functions:,}", f"{percent}%", *cells])
    print_table(
        "A short process that adds to one %m file: mean CPU time",
        ("Functions", "Called", "Stock", "Tally", "Ratio"),
        rows,
    )
