"""Build what is missing, then run the linters and tests. See docs/building.md."""

import argparse
import sys
import unittest
from collections.abc import Sequence
from pathlib import Path

from tally import lit, patches
from tally.build import Build, build_parser, install_packages, make_toolchain
from tally.common import ROOT, Failure, lock_cache, run_main, say
from tally.downstream import applying, compiling, installing, topics
from tally.lint import lint
from tally.patches import Patch
from tally.results import Results
from tally.worktree import WorkTree

LIT_SUITES = ("llvm", "unit", "clang", "lld", "runtimes")


def _run_tooling_tests(results: Results, _: Build) -> None:
    suite = unittest.defaultTestLoader.discover(str(ROOT / "ci/tests"))
    outcome = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    failed = {test.id() for test, _ in outcome.failures + outcome.errors}
    results.passed += outcome.testsRun - len(failed) - len(outcome.skipped)
    results.failures += sorted(failed)


CHECKS = {
    "lint": lint,
    "tooling": _run_tooling_tests,
    "apply": applying.check,
    "install": installing.check_install,
    "gcc": compiling.check_gcc,
    "prefixes": compiling.check_prefixes,
    "topics": topics.check,
    "clone": installing.check_clone,
    "cmake": installing.check_cmake,
}
# These do not use the build that is tested.
WITHOUT_BUILD = {"tooling", "apply", "clone", "cmake"}
DEFAULT = ("lint", "tooling", "apply", "install", "llvm", "unit", "clang", "runtimes")


def _lit_tests(wanted: str, series: Sequence[Patch], build: Build) -> list[str]:
    """The tests that a suite, a topic or a path stands for."""
    ours, tree = lit.tests_of(series), build.state / "llvm-project"
    suites = {
        "llvm": ["llvm/test"],
        "lld": ["lld/test"],
        "unit": [*lit.UNIT_FOLDERS, *(t for t in ours if "/unittests/" in t)],
        "runtimes": list(lit.RUNTIME_SUITES),
    }
    if wanted in suites:
        return suites[wanted]
    if wanted == "clang" and build.full:
        return ["clang/test"]
    if wanted == "clang":
        return lit.clang_tests(tree) + [t for t in ours if t.startswith("clang/")]
    if "/" not in wanted:
        return lit.tests_of(patch for patch in series if patch.topic == wanted)
    if not (tree / wanted).exists():
        raise Failure(f"there is no test {wanted} in {tree}")
    return [str(Path(wanted))]


def main() -> int:
    series = patches.load(ROOT)
    names = [*CHECKS, *LIT_SUITES, *patches.topics(series)]
    parser = argparse.ArgumentParser(
        prog="ci/test", description=__doc__, parents=[build_parser()]
    )
    parser.add_argument(
        "only",
        nargs="*",
        help=f"run only these: {', '.join(names)}, or a path such as llvm/test/Other",
    )
    args = parser.parse_args()
    for name in args.only:
        if name not in names and "/" not in name:
            parser.error(f"'{name}' is not a path, nor one of {', '.join(names)}")
    wanted = args.only or [*DEFAULT, *["lld"] * args.full]

    lock_cache()
    install_packages("quick", "test")
    results = Results()
    build = Build(ROOT / "build/test", args.full, args.source, True, args.settings)
    if "install" in wanted:
        make_toolchain(build)
    elif set(wanted) - WITHOUT_BUILD:
        build.make("runtimes")
    if not args.only:
        exported = not WorkTree(build.state / "llvm-project").has_unexported_work()
        results.record("the work tree is what patches/ says", exported)
    suites = [name for name in wanted if name not in CHECKS]
    tests = [test for name in suites for test in _lit_tests(name, series, build)]
    for name in wanted:
        if name in CHECKS:
            say(f"Checking: {name}")
            CHECKS[name](results, build)
    if tests:
        lit.run_tests(results, build, tests)
    return results.report()


if __name__ == "__main__":
    run_main(main)
