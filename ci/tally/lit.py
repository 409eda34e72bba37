"""Upstream's test suites, with the series' tests in them, run by lit.

Tests are named by their paths in llvm-project, files or folders.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from tally.build import Build
from tally.common import ROOT, Failure, run
from tally.patches import Patch
from tally.results import Results

UNIT_FOLDERS = (
    "llvm/unittests/ProfileData",
    "llvm/unittests/Transforms/Instrumentation",
)
RUNTIME_SUITES = ("compiler-rt/test/profile", "compiler-rt/test/memprof")
CLANG_FOLDERS = ("clang/test/Profile", "clang/test/CoverageMapping")
# Of these folders, only the tests about profiles, coverage, printf or the order of
# AMDGPU's passes run.
CLANG_MIXED_FOLDERS = {
    "Driver": rb"-f[\w-]*(profile|coverage)|--coverage|printf",
    "CodeGen": rb"-f[\w-]*(profile|coverage)",
    "CodeGenCXX": rb"-f[\w-]*(profile|coverage)",
    "Frontend": rb"-f[\w-]*(profile|coverage)",
    "CodeGenOpenCL": rb"printf",
    "CodeGenHIP": rb"printf",
    "CodeGenHipStdPar": rb"-fdebug-pass-manager",
}
NOT_TESTS = {"Inputs", "CMakeLists.txt", "lit.cfg.py"}
NOT_RUN = ("UNSUPPORTED", "SKIPPED", "EXCLUDED")


def tests_of(series: Iterable[Patch]) -> list[str]:
    """The tests that patches add or change. A unit test stands for its folder."""
    tests = []
    for path in (Path(name) for patch in series for name in patch.files):
        if path.parts[1] == "unittests":
            tests.append(str(path.parent))
        elif path.parts[1] == "test" and not NOT_TESTS & set(path.parts):
            tests.append(str(path))
    return list(dict.fromkeys(tests))


def clang_tests(tree: Path) -> list[str]:
    return [
        *CLANG_FOLDERS,
        *(
            str(file.relative_to(tree))
            for folder, about in CLANG_MIXED_FOLDERS.items()
            for file in sorted((tree / "clang/test" / folder).rglob("*.*"))
            if file.is_file()
            and "Inputs" not in file.relative_to(tree).parts
            and re.search(about, text := file.read_bytes())
            and b"RUN:" in text
        ),
    ]


def _expectations(build: Build) -> list[str]:
    """The options that give lit the content of ci/known-failures."""
    holds = {
        "quick": not build.full,
        "debian": not build.full and not build.source,
        "root": os.geteuid() == 0,
    }
    lines = (ROOT / "ci/known-failures").read_text().splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    tests = [test for when, test in rows if holds[when]]
    return [
        "--xfail=" + ";".join(test for test in tests if test[0] != "!"),
        "--xfail-not=" + ";".join(test[1:] for test in tests if test[0] == "!"),
    ]


def _inputs(build_folder: Path, target: str) -> list[str]:
    """What a target that only gathers others depends on."""
    listing = run("ninja", "-t", "query", target, cwd=build_folder).decode()
    inputs = listing.partition("outputs:")[0].splitlines()[2:]
    return [line.split()[-1] for line in inputs if line.strip()]


def _test_tools(build: Build, depends: str) -> set[str]:
    """Upstream's list. The quick build leaves out the hours that unit tests take."""
    if build.full:
        return {depends}
    tools = _inputs(build.state / "llvm-build", depends)
    return {t for t in tools if not re.search(r"(^|/)test/|UnitTests$", t)}


def _static_tools(build: Build) -> list[str]:
    """Builds the tools that start sooner, and returns lit's options to use them."""
    llvm = build.state / "llvm-build"
    build.ninja(llvm, "static-tools")
    return [
        f"--param={Path(tool).name}={shlex.quote(str(llvm / tool))}"
        for tool in _inputs(llvm, "static-tools")
    ]


def _build_needs(build: Build, tests: Sequence[str]) -> None:
    llvm, targets = build.state / "llvm-build", set()
    # lit runs any unit test that it finds, even one from another set of patches.
    for program in llvm.glob("unittests/**/*Tests"):
        if program.is_file():
            program.unlink()
    for test in tests:
        if test.startswith("llvm/unittests/"):
            listing = build.state / "llvm-project" / test / "CMakeLists.txt"
            targets |= set(re.findall(r"_unittest\((\w+)", listing.read_text()))
    if any(test.startswith("llvm/test") for test in tests):
        targets |= _test_tools(build, "test/llvm-test-depends") | {"CGTestPlugin"}
    # The toolchain has all that the tests about profiles need.
    for project in ("clang", "lld"):
        if f"{project}/test" in tests:
            depends = f"tools/{project}/test/{project}-test-depends"
            targets |= _test_tools(build, depends)
    if targets:
        build.ninja(llvm, *sorted(targets))
    if any(test.startswith("compiler-rt/test/memprof") for test in tests):
        build.ninja(build.state / "runtimes-build", "MemProfUnitTests")


def _lit_paths(state: Path, test: str) -> list[Path]:
    """Where lit finds a test: once for each configuration that it runs in."""
    project, kind, *rest = Path(test).parts
    if project == "compiler-rt":
        suite = state / "runtimes-build/compiler-rt/test" / rest[0]
        configs = [site.parent for site in sorted(suite.glob("*/lit.site.cfg.py"))]
        return [
            c.joinpath(*rest[1:]) for c in configs if not rest[1:] or c.name != "Unit"
        ]
    if kind == "unittests":
        return [state.joinpath("llvm-build/test/Unit", *rest)]
    return [state / "llvm-project" / test]


def _outermost(tests: Sequence[str]) -> list[str]:
    """Drop the tests that another one covers. Built unit tests are in llvm/test."""
    places = {Path(t.replace("/unittests", "/test/Unit")): t for t in tests}
    return [t for place, t in places.items() if not places.keys() & set(place.parents)]


def run_tests(results: Results, build: Build, tests: Sequence[str]) -> list[str]:
    """Returns lit's names of the tests that ran."""
    _build_needs(build, tests)
    tools = _static_tools(build) if "llvm/test" in tests and not build.full else []
    paths = [p for test in _outermost(tests) for p in _lit_paths(build.state, test)]
    with tempfile.NamedTemporaryFile() as report:
        status = subprocess.call(
            [
                sys.executable,
                build.state / "llvm-build/bin/llvm-lit",
                "-sv",
                f"--output={report.name}",
                *_expectations(build),
                *tools,
                *paths,
            ],
            stdin=subprocess.DEVNULL,
            cwd=build.state / "llvm-build",
        )
        text = report.read()
    if not text:
        raise Failure("lit stopped before it ran the tests")
    failed_before = len(results.failures)
    ran = [test for test in json.loads(text)["tests"] if test["code"] not in NOT_RUN]
    for test in ran:
        results.record(test["name"], test["code"] in ("PASS", "XFAIL"))
    if status and len(results.failures) == failed_before:
        results.record("lit", passed=False)
    return [test["name"] for test in ran]
