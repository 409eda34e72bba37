"""The series' sources compile without warnings: at every prefix, and with gcc.

Only the sources that the series adds or edits are compiled, with the commands of
upstream's CMake and the generated headers of the build.
"""

import json
import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tally import patches
from tally.build import Build
from tally.common import ROOT, Failure, cache, run, run_all, say
from tally.launcher.dependencies import without
from tally.results import Results
from tally.worktree import BASE, WorkTree

Commands = Mapping[str, Sequence[str]]

# What these files warn about without the series too.
OTHERS_WARNINGS = {
    ("g++", "memprof_interceptors.cpp"): ["-Wno-maybe-uninitialized"],
    # In a line of Debian's.
    ("g++", "Linux.cpp"): ["-Wno-parentheses"],
    ("clang++-22", "Linux.cpp"): ["-Wno-parentheses"],
}


def _moved(commands: Commands, old: Path, new: Path) -> Commands:
    return {
        path: [word.replace(str(old), str(new)) for word in words]
        for path, words in commands.items()
    }


def _commands(build: Build, c: str, cxx: str, assertions: bool) -> Commands:
    """The command for each of the series' sources, without its output."""
    tree = build.state / "llvm-project"
    ours = {path for patch in patches.load(ROOT) for path in patch.files}
    configure = (
        *("cmake", "-GNinja", "-C", ROOT / "ci/cmake/Options.cmake"),
        *(f"-DCMAKE_C_COMPILER={c}", f"-DCMAKE_CXX_COMPILER={cxx}"),
        *(
            f"-DLLVM_ENABLE_ASSERTIONS={assertions}",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        ),
    )
    commands: dict[str, Sequence[str]] = {}
    with tempfile.TemporaryDirectory() as name:
        scratch, projects = Path(name), ("llvm", "compiler-rt")
        run_all(((*configure, "-S", tree / p, "-B", p) for p in projects), scratch)
        for listing in scratch.glob("*/compile_commands.json"):
            for step in json.loads(listing.read_text()):
                path = os.path.relpath(step["file"], tree)
                words = shlex.split(step["command"])
                if path in ours and "-m32" not in words:
                    words += OTHERS_WARNINGS.get((cxx, Path(path).name), [])
                    ccache = ("env", f"CCACHE_DIR={cache() / 'ccache'}", "ccache")
                    commands[path] = (*ccache, *without(words, "-o"), "-Werror")
    return _moved(commands, scratch / "llvm", build.state / "llvm-build")


def _symbols(commands: Sequence[Sequence[str]]) -> tuple[set[str], set[str]]:
    """Compile, and return the symbols that the objects define and that they lack."""
    # libstdc++ 12 warns about itself.
    flags = ("-O0", "-g0", "-Wno-deprecated-declarations")
    with tempfile.TemporaryDirectory() as name:
        steps = [(*words, *flags, "-o", f"{n}.o") for n, words in enumerate(commands)]
        run_all(steps, Path(name))
        listing = run("nm", "-gP", *Path(name).iterdir()).decode()
    rows = [row for row in map(str.split, listing.splitlines()) if len(row) > 1]
    defined = {symbol for symbol, kind, *_ in rows if kind in "BDRT"}
    present = {symbol for symbol, kind, *_ in rows if kind != "U"}
    return defined, {symbol for symbol, *_ in rows} - present


def check_prefixes(results: Results, build: Build) -> None:
    series, source = patches.load(ROOT), build.state / "llvm-project"
    base, tree = WorkTree(source).git.ref(BASE), WorkTree(build.state / "prefix")
    commands = _commands(build, "clang-22", "clang++-22", assertions=False)
    commands = _moved(commands, source, tree.path)

    def compile_prefix(length: int) -> tuple[set[str], set[str]]:
        say(f"Compiling with {length} of {len(series)} patches")
        tree.apply(series[:length], base)
        return _symbols([c for p, c in commands.items() if (tree.path / p).exists()])

    # A test may define a symbol that upstream takes from a library, such as malloc.
    ours = compile_prefix(len(series))[0] - compile_prefix(0)[1]
    for length, patch in enumerate(series, 1):
        with results.checking(f"the series compiles up to {patch.name}"):
            if early := compile_prefix(length)[1] & ours:
                raise Failure(f"only later patches define {', '.join(sorted(early))}")


def check_gcc(results: Results, build: Build) -> None:
    commands = _commands(build, "gcc", "g++", assertions=True)
    with tempfile.TemporaryDirectory() as name:
        results.run_all(
            {
                f"gcc compiles {path}": (*words, "-o", f"{name}/{number}.o")
                for number, (path, words) in enumerate(commands.items())
            }
        )
