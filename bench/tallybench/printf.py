"""AMDGPU printf lowering on modules without printf, where it should cost nothing."""

import re
import tempfile
from pathlib import Path

from tally.common import Failure, run
from tallybench.measure import Setup, print_table

KERNELS = (100, 1_000, 10_000, 50_000)
CALLS_PER_KERNEL = 20


def _module(kernels: int) -> str:
    body = "  call void @work()\n" * CALLS_PER_KERNEL
    return "declare void @work()\n" + "".join(
        f"define amdgpu_kernel void @k{number}() {{\n{body}  ret void\n}}\n"
        for number in range(kernels)
    )


def _pass_microseconds(tools: Path, module: Path) -> int:
    """The time of the pass alone, without that of reading the module."""
    trace = module.with_suffix(".json")
    run(
        tools / "opt",
        "-mtriple=amdgcn-amd-amdhsa",
        "-passes=amdgpu-printf-runtime-binding",
        "-disable-output",
        "-time-trace",
        "-time-trace-granularity=0",
        f"-time-trace-file={trace}",
        module,
    )
    event = r'"dur":(\d+),"name":"AMDGPUPrintfRuntimeBindingPass"'
    if found := re.search(event, trace.read_text()):
        return int(found[1])
    raise Failure(f"{tools / 'opt'} did not run the printf pass")


def main(setup: Setup) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "module.ll")
        for kernels in KERNELS:
            module.write_text(_module(kernels))
            times = [
                min(_pass_microseconds(tools, module) for _ in range(setup.repeat))
                for tools in (setup.stock, setup.tally)
            ]
            rows.append(
                [f"{kernels * CALLS_PER_KERNEL:,}", *(f"{t} µs" for t in times)]
            )
    print_table(
        "AMDGPU printf lowering of a module without printf: time in the pass",
        ("Calls in the module", "Stock", "Tally"),
        rows,
    )
