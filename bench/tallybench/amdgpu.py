"""AMDGPU compile time on modules of many kernels, in all and pass by pass."""

import filecmp
import json
import re
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from tally.common import Command, Failure, run
from tallybench.measure import Setup, compare, duration, print_table, side_by_side

TRIPLE = "-mtriple=amdgcn-amd-amdhsa"
TOOL_SIZES = (1_000, 4_000)
PASS_SIZES = (2_500, 10_000)
IDLE_PRINTF_KERNELS = (100, 1_000, 10_000, 50_000)
CALLS_PER_KERNEL = 20
# A comparison is repeated only as often as fits in this time.
REPEAT_SECONDS = 3


def _kernel(number: int, body: str) -> str:
    return (
        f"define amdgpu_kernel void @k{number}(ptr addrspace(1) %data, i32 %n)"
        f" nounwind {{\n{body}  ret void\n}}\n"
    )


def _helper(number: int, last_step: str) -> str:
    """A function with a short loop, and a kernel that applies it to an array."""
    return f"""\
define hidden float @f{number}(float %x, i32 %n) noinline nounwind {{
start:
  br label %step
step:
  %left = phi i32 [ %n, %start ], [ %fewer, %step ]
  %old = phi float [ %x, %start ], [ %new, %step ]
  %scaled = fmul float %old, {number + 2}.0
  %new = fadd float %scaled, %x
  %fewer = sub i32 %left, 1
  %finished = icmp eq i32 %fewer, 0
  br i1 %finished, label %end, label %step
end:
{last_step}}}
""" + _kernel(
        number,
        f"""\
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %valid = icmp ult i32 %id, %n
  br i1 %valid, label %work, label %end
work:
  %slot = getelementptr float, ptr addrspace(1) %data, i32 %id
  %in = load float, ptr addrspace(1) %slot
  %out = call float @f{number}(float %in, i32 %n)
  store float %out, ptr addrspace(1) %slot
  br label %end
end:
""",
    )


RETURN = "  ret float %new\n"


def _variable(number: int) -> str:
    return f"@v{number} = internal addrspace(3) global [32 x i32] poison\n"


def _store(number: int) -> str:
    return f"  store volatile i32 %n, ptr addrspace(3) @v{number}\n"


def _plain(size: int) -> str:
    return "".join(_helper(number, RETURN) for number in range(size))


def _calls(size: int, variables: int = 0) -> str:
    """Each function calls the one before it, and the first uses the variables."""
    call = "  %r = call float @f{}(float %new, i32 %n)\n  ret float %r\n"
    return (
        "".join(map(_variable, range(variables)))
        + _helper(0, "".join(map(_store, range(variables))) + RETURN)
        + "".join(_helper(n, call.format(n - 1)) for n in range(1, size))
    )


def _late(size: int) -> str:
    """Kernels on top of a chain of calls whose bottom is emitted after them.

    The call graph, which orders the functions, does not see through an alias.
    """
    function = "define void @{}() norecurse {{\n{}  ret void\n}}\n"
    calls = ["  call void @alias()\n", *(f"  call void @f{n}()\n" for n in range(size))]
    return (
        "@alias = alias void (), ptr @late\n"
        + "".join(function.format(f"f{n}", calls[n]) for n in range(size))
        + "".join(_kernel(n, calls[-1]) for n in range(size))
        + function.format("late", "")
    )


def _lds(size: int, more: str = "") -> str:
    return "".join(_variable(n) + _kernel(n, _store(n) + more) for n in range(size))


ALLOCA = """\
  %array = alloca [4 x i32], addrspace(5)
  %item = getelementptr i32, ptr addrspace(5) %array, i32 %n
  store i32 1, ptr addrspace(5) %item
"""


def _images(size: int) -> str:
    loads = "".join(
        "  call float @llvm.amdgcn.image.load.2dmsaa.f32.i32.v8i32(i32 1, i32 %n,"
        f" i32 %n, i32 {sample}, <8 x i32> zeroinitializer, i32 0, i32 0)\n"
        for sample in range(4)
    )
    return "".join(_kernel(number, loads) for number in range(size))


def _printf(kernels: int, calls: int) -> str:
    body = "".join(
        f"  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format,"
        f" i32 %n, i32 {number})\n"
        for number in range(calls)
    )
    # As in clang's output the declaration is last, which decides the order of uses.
    return (
        '@format = private addrspace(4) constant [7 x i8] c"%d:%d\\0A\\00"\n'
        + "".join(_kernel(number, body) for number in range(kernels))
        + "declare i32 @printf(ptr addrspace(4), ...)\n"
    )


SANITIZED = '!llvm.module.flags = !{!0}\n!0 = !{i32 4, !"nosanitize_address", i32 1}\n'

SHAPES: dict[str, Callable[[int], str]] = {
    "plain": _plain,
    "calls": _calls,
    "lds": _lds,
    "printf in one block": lambda size: _printf(1, size),
    "printf in many kernels": lambda size: _printf(size, 1),
}
MORE_SHAPES: dict[str, Callable[[int], str]] = {
    "calls over LDS": lambda size: _calls(size, variables=1),
    "calls, sanitized": lambda size: _calls(size) + SANITIZED,
    "lds and allocas": lambda size: _lds(size, ALLOCA),
    # The frames of 10,000 ordinary calls would not fit on the stack.
    "tail calls": lambda size: _calls(size).replace("%r = call", "%r = tail call"),
    "images": _images,
    "late": _late,
}

TOOLS = {"opt": "-O2", "llc": "-filetype=obj"}

# The name after "amdgpu-" in a pipeline, and the shapes to run it on.
IR_PASSES = {
    "lower-module-lds": ("calls", "calls over LDS", "lds"),
    "lower-exec-sync": ("calls",),
    "sw-lower-lds": ("calls, sanitized",),
    "image-intrinsic-opt": ("plain", "images"),
    "promote-alloca": ("lds", "lds and allocas"),
    "uniform-intrinsic-combine": ("plain",),
    "printf-runtime-binding": ("printf in one block", "printf in many kernels"),
}
PRINTER = "AMDGPU Assembly Printer"
MACHINE_PASSES = (
    PRINTER,
    "SI Pre-allocate WWM Registers",
    "AMDGPU Rewrite AGPR-Copy-MFMA",
)


def _module(shape: str, size: int, scratch: Path) -> Path:
    module = scratch / f"{shape} {size}.ll"
    if not module.exists():
        module.write_text((SHAPES | MORE_SHAPES)[shape](size))
    return module


def _best(timer: Callable[[], list[float]], repeat: int) -> list[float]:
    """The least of each of the times, over as many rounds as are affordable."""
    rounds = [timer()]
    while len(rounds) < repeat and sum(chain(*rounds)) < REPEAT_SECONDS:
        rounds.append(timer())
    return [min(times) for times in zip(*rounds, strict=True)]


def _tool_row(setup: Setup, tool: str, shape: str, size: int, cwd: Path) -> list[str]:
    module = _module(shape, size, cwd)
    commands: dict[str, Command] = {
        name: [tools / tool, TRIPLE, "-mcpu=gfx90a", TOOLS[tool], module, "-o", name]
        for name, tools in (("stock", setup.stock), ("tally", setup.tally))
    }
    stock, tally = _best(
        lambda: [cost.seconds for cost in compare(commands, cwd, 1).values()],
        setup.repeat,
    )
    if "printf" not in shape and not filecmp.cmp(cwd / "stock", cwd / "tally", False):
        raise Failure(f"{tool}'s output for '{shape}' differs from stock's")
    return [tool, shape, f"{size:,}", *side_by_side(stock, tally)]


def _traced_seconds(opt: Path, name: str, module: Path) -> float:
    """The time of the pass alone, without that of reading the module."""
    trace = module.with_suffix(".json")
    run(
        opt,
        TRIPLE,
        # The image optimizer does nothing on earlier processors.
        "-mcpu=gfx1200",
        f"-passes=amdgpu-{name}",
        "-disable-output",
        "-time-trace",
        f"-time-trace-file={trace}",
        module,
    )
    for event in json.loads(trace.read_text())["traceEvents"]:
        if re.fullmatch(r"Total AMDGPU\w+Pass", event["name"]):
            return int(event["dur"]) / 1e6
    raise Failure(f"{opt} did not run amdgpu-{name}")


def _ir_pass_seconds(setup: Setup, name: str, module: Path) -> list[float]:
    opts = (setup.stock / "opt", setup.tally / "opt")
    return _best(
        lambda: [_traced_seconds(opt, name, module) for opt in opts], setup.repeat
    )


def _machine_pass_seconds(tools: Path, module: Path) -> dict[str, float]:
    report = module.with_suffix(".times")
    # llc appends to it.
    report.write_text("")
    run(
        tools / "llc",
        TRIPLE,
        "-mcpu=gfx90a",
        "-filetype=obj",
        "-time-passes",
        f"-info-output-file={report}",
        module,
    )
    wall_times = re.findall(r"([\d.]+) \( *[\d.]+%\)  (\w.*)", report.read_text())
    return {name: float(time) for time, name in wall_times if name in MACHINE_PASSES}


def _whole_tools(setup: Setup, scratch: Path) -> None:
    print_table(
        "AMDGPU: opt -O2 and llc. Outputs without printf are identical to stock's",
        ("Tool", "Module", "Size", "Stock", "Tally", "Speed-up"),
        [
            _tool_row(setup, tool, shape, size, scratch)
            for tool in TOOLS
            for shape in SHAPES
            for size in TOOL_SIZES
        ],
    )


def _ir_passes(setup: Setup, scratch: Path) -> None:
    rows = []
    for name, shapes in IR_PASSES.items():
        for shape in shapes:
            modules = [_module(shape, size, scratch) for size in PASS_SIZES]
            times = [t for m in modules for t in _ir_pass_seconds(setup, name, m)]
            rows.append([name, shape, *map(duration, times)])
    columns = [f"{who} {size:,}" for size in PASS_SIZES for who in ("Stock", "Tally")]
    print_table("AMDGPU: time in one pass of opt", ("Pass", "Module", *columns), rows)


def _machine_passes(setup: Setup, scratch: Path) -> None:
    # Stock would take minutes on a large module.
    for shape, names, (small, large) in (
        ("tail calls", MACHINE_PASSES, PASS_SIZES),
        ("late", (PRINTER,), TOOL_SIZES),
    ):
        runs = {
            f"Stock {small:,}": (setup.stock, small),
            f"Tally {small:,}": (setup.tally, small),
            f"Tally {large:,}": (setup.tally, large),
        }
        reports = [
            _machine_pass_seconds(tools, _module(shape, size, scratch))
            for tools, size in runs.values()
        ]
        rows = [
            [name, shape, *(duration(report[name]) for report in reports)]
            for name in names
        ]
        columns = ("Pass", "Module", *runs)
        print_table("AMDGPU: time in one pass of llc", columns, rows)


def _idle_printf(setup: Setup, scratch: Path) -> None:
    rows = []
    module = scratch / "idle.ll"
    body = "  call void @work()\n" * CALLS_PER_KERNEL
    for kernels in IDLE_PRINTF_KERNELS:
        module.write_text(
            "declare void @work()\n" + "".join(_kernel(n, body) for n in range(kernels))
        )
        times = _ir_pass_seconds(setup, "printf-runtime-binding", module)
        rows.append(
            [f"{kernels * CALLS_PER_KERNEL:,}", *(f"{t * 1e6:.0f} µs" for t in times)]
        )
    print_table(
        "AMDGPU printf lowering of a module without printf: time in the pass",
        ("Calls in the module", "Stock", "Tally"),
        rows,
    )


def main(setup: Setup) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for table in (_whole_tools, _ir_passes, _machine_passes, _idle_printf):
            table(setup, Path(scratch))
