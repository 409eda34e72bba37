"""The whole cycle on real programs: train, merge, optimise, and time each build."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from tally.common import Failure, run, say
from tallybench.measure import Command, Setup, compare, duration, print_table, run_all
from tallybench.programs import PROGRAMS, Program, corpus

TRAINING_RUNS = 10
# The runs are short, so that some of many escape other load on a shared host.
ROUNDS_PER_REPEAT = 6


@dataclass(frozen=True)
class Builder:
    """Builds one program with one toolchain: LLVM's tools, or gcc if None."""

    program: Program
    tools: Path | None
    folder: Path

    def build(self, name: str, *flags: str) -> Path:
        sources = self.program.sources()
        cxx = any(source.suffix == ".cpp" for source in sources)
        names = ("g++", "clang++") if cxx else ("gcc", "clang")
        compiler: Command = (
            self.tools / names[1] if self.tools else names[0],
            "-O2",
            *flags,
        )
        options = ("-w", f"-I{self.program.tree()}", *self.program.flags)
        # gcc finds a profile by the object's name, so every build uses the same.
        objects = [f"{source.stem}.o" for source in sources]
        self.folder.mkdir(exist_ok=True)
        run_all(((*compiler, *options, "-c", s) for s in sources), self.folder)
        run(*compiler, *objects, "-lm", "-o", name, cwd=self.folder)
        return self.folder / name

    def merge(self, tools: Path) -> Command:
        raw, merged = self.folder / "raw", self.folder / "merged.profdata"
        return (tools / "llvm-profdata", "merge", raw, "-o", merged)

    def cycle(self) -> tuple[Path, Path]:
        """Return the instrumented and the optimised program."""
        instrumented = self.build("instrumented", "-fprofile-generate")
        raw = f"LLVM_PROFILE_FILE={self.folder}/raw/%p.profraw"
        training: Command = ("env", raw, instrumented, *self.program.training)
        run_all([training] * TRAINING_RUNS, corpus())
        if not self.tools:
            return instrumented, self.build("optimised", "-fprofile-use")
        run(*self.merge(self.tools))
        return instrumented, self.build("optimised", "-fprofile-use=merged.profdata")


def _measure(setup: Setup, program: Program, scratch: Path) -> list[list[str]]:
    """One program's row of each table."""
    say(f"Building {program.name}")
    toolchains = {"stock": setup.stock, "tally": setup.tally, "gcc": None}
    builders = {n: Builder(program, t, scratch / n) for n, t in toolchains.items()}
    # Without a profile, Tally's clang is stock's.
    builds = {
        f"{name} plain": builders[name].build("plain") for name in ("stock", "gcc")
    }
    for name, builder in builders.items():
        builds[f"{name} train"], builds[f"{name} use"] = builder.cycle()

    discard = f"LLVM_PROFILE_FILE={scratch}/timed.profraw"
    runs: dict[str, Command] = {
        name: ("env", discard, b, *program.timing) for name, b in builds.items()
    }
    if len({run(*command, cwd=corpus()) for command in runs.values()}) != 1:
        raise Failure(f"the builds of {program.name} give different output")
    costs = compare(runs, corpus(), setup.repeat * ROUNDS_PER_REPEAT)
    merges = compare(
        {n: builders[n].merge(t) for n, t in toolchains.items() if t},
        scratch,
        setup.repeat,
    )

    def ratio(name: str, stage: str) -> float:
        plain = "gcc plain" if name == "gcc" else "stock plain"
        return costs[f"{name} {stage}"].seconds / costs[plain].seconds

    stock, tally = merges["stock"].seconds, merges["tally"].seconds
    return [
        [f"{ratio(name, 'train') - 1:+.0%}" for name in toolchains],
        [duration(stock), duration(tally), f"{stock / tally:.1f}x"],
        [f"{1 / ratio(name, 'use'):.2f}x" for name in toolchains],
    ]


def main(setup: Setup) -> None:
    results = {}
    for program in PROGRAMS:
        with tempfile.TemporaryDirectory() as scratch:
            results[program.name] = _measure(setup, program, Path(scratch))
    tables = {
        "Training: CPU time over the same compiler's plain -O2": "gcc",
        f"Merging {TRAINING_RUNS} training runs: CPU time": "Speed-up",
        "Optimised with the profile: speed-up over the same compiler's -O2": "gcc",
    }
    for index, (title, last) in enumerate(tables.items()):
        rows = [[name, *cells[index]] for name, cells in results.items()]
        print_table(title, ("Program", "Stock", "Tally", last), rows)
