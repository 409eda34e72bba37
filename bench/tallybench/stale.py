"""Profiles used after the source has changed, beside fresh ones and beside none."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from tally.common import Command, Failure, run, say
from tallybench import branch_flow, edits
from tallybench.builder import build, compile_options
from tallybench.measure import Setup, median_ratio, print_table, take_turns
from tallybench.programs import PROGRAMS, Program, corpus

EDITS_PER_KIND = 8
EDITS_PER_KIND_TIMED = 5
ROUNDS_PER_REPEAT = 6
# What stock does with an edited function.
NO_RECOVERY = "-mllvm=-pgo-recover-stale=false"
NO_SHAPES = "-mllvm=-pgo-store-shapes=false"

Module = dict[str, branch_flow.Function]


@dataclass(frozen=True)
class Version:
    """A state of the sources that has been trained."""

    texts: Mapping[Path, str]
    profile: Path
    modules: Mapping[str, Module]


@dataclass(frozen=True)
class Score:
    functions: int = 0
    total: float = 0
    without: float = 0
    recovered: float = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(a + vars(other)[name] for name, a in vars(self).items()))

    def cell(self) -> str:
        if not self.total:
            return ""
        return f"{self.without / self.total:.0%} / {self.recovered / self.total:.1%}"


class Workspace:
    """A copy of a program's sources, which are edited in place."""

    def __init__(self, setup: Setup, program: Program, folder: Path) -> None:
        self.setup, self.folder = setup, folder
        self.original = program.tree()
        (folder / "prelude.h").write_text(edits.PRELUDE)
        flags = (*program.flags, f"-include{folder}/prelude.h")
        self.program = replace(program, location=folder / "source", flags=flags)
        shutil.copytree(self.original, self.program.tree())
        self.texts: Mapping[Path, str] = {}

    def check_out(self, texts: Mapping[Path, str]) -> None:
        for file in self.texts:
            shutil.copy(self.original / file.relative_to(self.program.tree()), file)
        for file, text in texts.items():
            file.write_text(text, "latin-1")
        self.texts = texts

    def build(self, name: str, *flags: str) -> Path:
        # Most files are the same from one version to the next.
        output = self.folder / "build" / name
        return build(
            self.program, self.setup.tally, output, *flags, cached=True
        ).executable

    def train(self, name: str, *flags: str) -> Path:
        raw, profile = self.folder / f"{name}.profraw", self.folder / f"{name}.profdata"
        command: Command = (self.build("trained", *flags), *self.program.training)
        run("env", f"LLVM_PROFILE_FILE={raw}", *command, cwd=corpus())
        run(self.setup.tally / "llvm-profdata", "merge", raw, "-o", profile)
        return profile

    def line_counts(self) -> dict[Path, dict[int, int]]:
        flags = ("-O0", "-fprofile-instr-generate", "-fcoverage-mapping")
        profile = f"--instr-profile={self.train('lines', *flags)}"
        export = (self.setup.tally / "llvm-cov", "export", "--format=lcov", profile)
        records = run(*export, self.folder / "build/trained").decode()
        return {
            Path(file): {
                int(n): int(c) for n, c in re.findall(r"\nDA:(\d+),(\d+)", rest)
            }
            for file, rest in re.findall(r"SF:(.*?)\n(.*?)end_of", records, re.DOTALL)
            if Path(file).is_relative_to(self.program.tree())
        }

    def annotate(self, sources: Sequence[Path], *flags: str) -> dict[str, Module]:
        clang: Command = (
            self.setup.tally / "clang",
            "-O2",
            *compile_options(self.program),
        )
        with ThreadPoolExecutor(2) as pool:
            modules = pool.map(
                lambda source: branch_flow.read((*clang, *flags, source), self.folder),
                sources,
            )
            return {s.name: module for s, module in zip(sources, modules, strict=True)}

    def version(self, name: str, texts: Mapping[Path, str]) -> Version:
        self.check_out(texts)
        profile = self.train(name, "-fprofile-generate")
        sources = self.program.sources()
        if texts and all(file in sources for file in texts):
            sources = list(texts)
        return Version(
            texts, profile, self.annotate(sources, f"-fprofile-use={profile}")
        )

    def score(self, old: Version, new: Version, *flags: str) -> Score:
        """Use the old profile on the new sources, and judge the changed functions."""
        changed = {
            file: [n for n, f in module.items() if _is_edited(old.modules[file], n, f)]
            for file, module in new.modules.items()
            if file in old.modules
        }
        self.check_out(new.texts)
        sources = [s for s in self.program.sources() if changed.get(s.name)]
        use = f"-fprofile-use={old.profile}"
        without = self.annotate(sources, use, NO_RECOVERY)
        score = Score()
        for file, recovered in self.annotate(sources, use, *flags).items():
            for name in changed[file]:
                fresh = new.modules[file][name]
                score += Score(
                    1,
                    branch_flow.total(fresh),
                    branch_flow.agreement(fresh, without[file][name]),
                    branch_flow.agreement(fresh, recovered[name]),
                )
        return score


def _is_edited(old: Module, name: str, new: branch_flow.Function) -> bool:
    return bool(new.weights) and name in old and old[name].code != new.code


def _sizes(work: Workspace) -> list[str]:
    work.check_out({})
    with_shapes = work.train("with", "-fprofile-generate")
    without = work.train("without", "-fprofile-generate", NO_SHAPES)

    def size(profile: Path, suffix: str) -> int:
        return profile.with_suffix(suffix).stat().st_size

    return [
        f"{size(with_shapes, suffix) / size(without, suffix) - 1:+.0%}"
        for suffix in (".profraw", ".profdata")
    ]


def _speed(work: Workspace, old: Version, new: Version) -> list[str]:
    work.check_out(new.texts)
    stale = f"-fprofile-use={old.profile}"
    builds = {
        "fresh": (f"-fprofile-use={new.profile}",),
        "without": (stale, NO_RECOVERY),
        "recovered": (stale,),
    }
    runs: dict[str, Command] = {
        name: (work.build(name, *flags), *work.program.timing)
        for name, flags in builds.items()
    }
    if len({run(*command, cwd=corpus()) for command in runs.values()}) != 1:
        raise Failure(f"the builds of {work.program.name} give different output")
    rounds = take_turns(runs, corpus(), work.setup.repeat * ROUNDS_PER_REPEAT)
    return [
        f"{median_ratio(rounds, name, 'fresh') - 1:+.1%}"
        for name in ("without", "recovered")
    ]


def _edit(work: Workspace, chosen: Iterable[edits.Edit]) -> dict[Path, str]:
    work.check_out({})
    return edits.apply(list(chosen))


def _measure(work: Workspace) -> tuple[dict[str, Score], list[str]]:
    counts = work.line_counts()
    chosen = {
        kind: edits.choose(kind, counts, EDITS_PER_KIND, 1) for kind in edits.KINDS
    }
    mixed = [
        e
        for kind in edits.KINDS
        for e in edits.choose(kind, counts, EDITS_PER_KIND_TIMED, 2)
    ]
    base = work.version("base", {})
    scores = {"deleted branch": Score()}
    for kind, some in chosen.items():
        edited = work.version("edited", _edit(work, some)) if some else base
        scores[kind] = work.score(base, edited)
        if kind in ("early return", "branch in a loop"):
            scores["deleted branch"] += work.score(edited, base)
    edited = work.version("edited", _edit(work, mixed))
    scores["all at once"] = work.score(base, edited)
    return scores, [*_speed(work, base, edited), *_sizes(work)]


def _releases(setup: Setup, scratch: Path) -> None:
    """Both are built by one path, as if one had been updated to the other."""
    versions = []
    for program in (replace(PROGRAMS[0], package="lua5.3"), PROGRAMS[0]):
        shutil.rmtree(scratch / "source", ignore_errors=True)
        work = Workspace(setup, program, scratch)
        versions.append(work.version(program.package.replace(".", ""), {}))
    old, new = versions
    score = work.score(old, new)
    print_table(
        "Lua 5.4 with the profile of Lua 5.3",
        ("Changed functions", "Flow kept", "Time without", "Time with recovery"),
        [[str(score.functions), score.cell(), *_speed(work, old, new)]],
    )


def main(setup: Setup) -> None:
    results = {}
    for program in PROGRAMS:
        say(f"Editing {program.name}")
        with tempfile.TemporaryDirectory() as scratch:
            results[program.name] = _measure(Workspace(setup, program, Path(scratch)))
    print_table(
        "Branch flow of the edited functions that is kept, without / with recovery",
        ("Edit", *results),
        [
            [kind, *(scores[kind].cell() for scores, _ in results.values())]
            for kind in (*edits.KINDS, "deleted branch", "all at once")
        ],
    )
    print_table(
        "Run time over that with a fresh profile, and what shapes add to profiles",
        ("Program", "Without recovery", "With recovery", "Raw", "Indexed"),
        [[name, *cells] for name, (_, cells) in results.items()],
    )
    with tempfile.TemporaryDirectory() as scratch:
        _releases(setup, Path(scratch))
