"""Each topic, with only what it requires, builds and passes its own tests."""

from dataclasses import replace

from tally import lit, patches
from tally.build import Build
from tally.common import ROOT, say
from tally.results import Results


def check(results: Results, build: Build) -> None:
    series = patches.load(ROOT)
    for topic in patches.topics(series):
        say(f"Building {topic} alone")
        alone = replace(build, settings=[*build.settings, f"-DTALLY_TOPICS={topic}"])
        own = Results()
        with results.checking(f"{topic} builds alone"):
            alone.make("runtimes")
            tests = lit.tests_of(patch for patch in series if patch.topic == topic)
            lit.run_tests(own, alone, tests)
        results.passed += own.passed
        results.failures += [f"{name}, with {topic} alone" for name in own.failures]
    build.make("runtimes")
