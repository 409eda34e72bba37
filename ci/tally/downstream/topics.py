"""Each topic, with only what it requires, builds and passes its own tests."""

from dataclasses import replace
from pathlib import Path

from tally import lit, patches
from tally.build import Build
from tally.common import ROOT, Failure, say
from tally.results import Results


def check(results: Results, build: Build) -> None:
    series = patches.load(ROOT)
    for topic in patches.topics(series):
        say(f"Building {topic} alone")
        alone = replace(build, settings=[*build.settings, f"-DTALLY_TOPICS={topic}"])
        own = Results()
        with results.checking(f"{topic} builds alone"):
            alone.make("runtimes")
            members = [patch for patch in series if patch.topic == topic]
            tests = lit.tests_of(members)
            ran = lit.run_tests(own, alone, tests)
            # lit passes over a test that needs a feature from another topic.
            names = {Path(name.partition(" :: ")[2]).name for name in ran}
            for test in sorted(patches.added_files(members).keys() & tests):
                if Path(test).name not in names:
                    raise Failure(f"{test} did not run")
        results.passed += own.passed
        results.failures += [f"{name}, with {topic} alone" for name in own.failures]
    build.make("runtimes")
