"""Timing commands side by side, and printing the results."""

import resource
import statistics
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tally.common import Command, cache, run


@dataclass(frozen=True)
class Setup:
    tally: Path
    stock: Path
    repeat: int


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def workloads() -> Path:
    """Inputs that do not depend on the toolchain are made once, and kept here."""
    return cache() / "bench"


def children_seconds() -> float:
    """The CPU time of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, cwd: Path) -> Cost:
    """The CPU time, user and system on all threads, and the peak resident memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = children_seconds()
        # A child of this process would start out with our own peak.
        run("/usr/bin/time", "-f%M", "-o", peak.name, *command, cwd=cwd)
        return Cost(children_seconds() - start, int(peak.read()) / 1024)


def take_turns(
    commands: Mapping[str, Command], cwd: Path, rounds: int
) -> list[dict[str, Cost]]:
    """Run the commands in turn, so that drift hits all alike."""
    return [
        {name: measure(command, cwd) for name, command in commands.items()}
        for _ in range(rounds)
    ]


def median_ratio(rounds: Sequence[Mapping[str, Cost]], name: str, base: str) -> float:
    """Runs that are moments apart see the same load on a shared host."""
    return statistics.median(r[name].seconds / r[base].seconds for r in rounds)


def compare(commands: Mapping[str, Command], cwd: Path, rounds: int) -> dict[str, Cost]:
    """Each command's best time."""
    costs = take_turns(commands, cwd, rounds)
    return {
        name: min((each[name] for each in costs), key=lambda cost: cost.seconds)
        for name in commands
    }


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def side_by_side(stock: float, tally: float) -> list[str]:
    """The cells under Stock, Tally and Speed-up."""
    return [duration(stock), duration(tally), f"{stock / tally:.2f}x"]


def print_table(title: str, header: Sequence[str], rows: list[list[str]]) -> None:
    """Print a Markdown table."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}\n")
    for row in (header, ["-" * width for width in widths], *rows):
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |", flush=True)
