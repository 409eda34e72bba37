"""The README's example runs, however the toolchain was built and delivered."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tally import upstream
from tally.build import Build
from tally.common import ROOT, Failure, cache, run, say, staged
from tally.results import Results


def _run_example(toolchain: Path) -> None:
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text())
    (example,) = (block for block in blocks if "-fprofile-generate" in block)
    with tempfile.TemporaryDirectory() as name:
        Path(name, "build").symlink_to(toolchain)
        Path(name, "ci").symlink_to(ROOT / "ci")
        run("bash", "-ec", f"{example}./program", cwd=Path(name))
        # The system may have a libomp too, so the toolchain's own is named.
        openmp = ("-fopenmp", toolchain / "lib/libomp.so", "-include", "omp.h")
        run(toolchain / "bin/clang", *openmp, "ci/proof.c", cwd=Path(name))
    if not run(toolchain / "bin/clang", "--version").startswith(b"Tally clang"):
        raise Failure("`clang --version` does not name the series")
    # Debian's libraries of the same name would do, but are not the ones to test.
    loaded = run("ldd", toolchain / "bin/clang").decode()
    for library in re.findall(r"lib(?:LLVM|clang-cpp)\S* => (.*) \(", loaded):
        if not Path(library).resolve().is_relative_to(toolchain.resolve()):
            raise Failure(f"{toolchain}/bin/clang loads {library}")


@contextmanager
def _moved_away(folder: Path) -> Iterator[None]:
    away = folder.rename(folder.with_name(f"{folder.name}.away"))
    try:
        yield
    finally:
        away.rename(folder)


def check_install(results: Results, build: Build) -> None:
    folder = build.folder
    with tempfile.TemporaryDirectory(" x") as name:
        scratch = Path(name)
        run("cmake", "--install", folder, "--prefix", scratch / "installed")
        run("cpack", "--config", folder / "CPackConfig.cmake", cwd=scratch)
        (tarball,) = scratch.glob("*.tar.gz")
        run("tar", "-xf", tarball, cwd=scratch)
        with _moved_away(folder), _moved_away(build.state / "llvm-build"):
            with results.checking("the installed toolchain runs the example"):
                _run_example(scratch / "installed")
            with results.checking("the tarball runs the example"):
                _run_example(scratch / tarball.name.removesuffix(".tar.gz"))


def check_clone(results: Results, _: Build) -> None:
    with (
        results.checking("a clone builds and runs the example"),
        tempfile.TemporaryDirectory() as name,
    ):
        say("Building a clone")
        run("git", "clone", ROOT.as_uri(), name)
        run(Path(name, "ci/build"))
        _run_example(Path(name, "build"))


def check_cmake(results: Results, build: Build) -> None:
    """Plain `cmake` and `ninja`, with a user's own tree, targets and launcher."""
    source = cache() / "own-tree"
    if not source.exists():
        tar = upstream.store().raw("archive", upstream.release(upstream.DEBIAN))
        with staged(source) as scratch:
            run("tar", "-x", cwd=scratch, stdin=tar)
    state = replace(build, source=source).state
    with (
        results.checking("cmake and ninja take a user's settings"),
        tempfile.TemporaryDirectory() as name,
    ):
        say(f"Building {source} in {state}")
        # The edit is new each time, so that something is always compiled.
        edited = source / "llvm/tools/llvm-size/llvm-size.cpp"
        text = re.sub(r"(?m)^.*const char \*Mark.*\n", "", edited.read_text())
        mark = f'[[gnu::used, gnu::retain]] const char *Mark = "{name}";\n'
        edited.write_text(text + mark)
        launcher, log = cache() / "own-launcher", cache() / "own-launcher.log"
        launcher.write_text(
            '#!/bin/sh\necho "$@" >>"$0.log"\nCCACHE_DIR=${0%/*}/ccache ccache "$@"\n'
        )
        launcher.chmod(0o755)
        log.write_text("")
        run(
            *("cmake", "-GNinja", "-S", ROOT, "-B", name),
            f"-DTALLY_FULL={build.full}",
            f"-DTALLY_SOURCE={source}",
            "-DLLVM_TARGETS_TO_BUILD=X86",
            f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}",
        )
        build.ninja(Path(name))
        _run_example(Path(name))
        if run(Path(name, "bin/llvm-config"), "--targets-built").split() != [b"X86"]:
            raise Failure("the toolchain has other targets than those asked for")
        if edited.name not in log.read_text():
            raise Failure(f"the launcher did not compile {edited}")
        if name.encode() not in Path(name, "bin/llvm-size").read_bytes():
            raise Failure(f"the toolchain lacks the edit to {edited}")
