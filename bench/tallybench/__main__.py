"""Measure the toolchain beside stock LLVM 22 and gcc. See docs/performance.md."""

import argparse
from pathlib import Path

from tally.common import ROOT, Failure, lock_cache, run, run_main
from tallybench import (
    amdgpu,
    chart,
    memprof,
    merge,
    own_checks,
    pgo,
    short_runs,
    stale,
    tblgen,
    training,
    use,
)
from tallybench.measure import Setup

BENCHMARKS = {
    "merge": merge.main,
    "exit": short_runs.main,
    "training": training.main,
    "pgo": pgo.main,
    "use": use.main,
    "stale": stale.main,
    "memprof": memprof.main,
    "amdgpu": amdgpu.main,
    "tblgen": tblgen.main,
    "checks": own_checks.main,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", help=f"run only these: {', '.join(BENCHMARKS)}")
    add("--bin", type=Path, default=ROOT / "build/bin", help="the toolchain to measure")
    add("--repeat", type=int, default=5, help="rounds to take the best of (default 5)")
    add("--chart", action="store_true", help="only draw the chart of the manual")
    args = parser.parse_args()
    if args.chart:
        chart.CHART.write_text(chart.draw())
        return
    if unknown := set(args.only) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark '{min(unknown)}'")
    if args.repeat < 1:
        parser.error("--repeat must be at least 1")
    if not (args.bin / "clang").exists():
        raise Failure(f"there is no toolchain in {args.bin}. Run `ci/build`.")
    # Also keeps a build from running beside the measurements.
    lock_cache()
    stock = Path(run("llvm-config-22", "--bindir").decode().strip())
    for name in args.only or BENCHMARKS:
        BENCHMARKS[name](Setup(args.bin.resolve(), stock, args.repeat))


run_main(main)
