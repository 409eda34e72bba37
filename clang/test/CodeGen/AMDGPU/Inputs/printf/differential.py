"""Run random calls of printf, lowered for AMDGPU, on the host.

usage: differential.py KIND FIRST_SEED LAST_SEED SCRATCH CLANG_CC1...

KIND is opencl, buffered or hostcall. What the runtime would print is compared
with the C library, at -O0 to -O3 by turns. The metadata must also be the same
in an object that is made directly and in one that is made from assembly.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

import rocm
from calls import Call

CALLS_PER_SEED = 40
OPENCL = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant char *opaque(constant char *);
constant char *unterminated(constant char *, int);
void run(int one)
"""
HIP = """
#define DEVICE extern "C" __attribute__((device))
DEVICE int printf(const char *, ...);
DEVICE const char *opaque(const char *);
DEVICE const char *unterminated(const char *, int);
DEVICE void run(int one)
"""


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def for_host(ir):
    ir = re.sub(r"(?m)^target .*", "", ir)
    ir = re.sub(r"(?m)^(attributes #\d+ =).*", r"\1 { nounwind }", ir)
    ir = re.sub(r",? addrspace\(\d+\)", "", ir).replace("addrspacecast", "bitcast")
    # An intrinsic is declared by its first call, with the types that it now has.
    ir = re.sub(r"(?m)^declare .*@llvm\..*", "", ir)
    return re.sub(r"(?m)(@llvm\.[a-z.]+)(\.p\d+)+(\.i\d+)?", r"\1", ir)


def entries_of(ir):
    named = re.search(r"(?m)^!llvm.printf.fmts = !{(.*)}", ir)
    nodes = dict(re.findall(r'(?m)^(!\d+) = !{!"(.*)"}', ir))
    return [
        re.sub(
            rb"\\(\\|..)",
            lambda m: m[1] if m[1] == b"\\" else bytes.fromhex(m[1].decode()),
            nodes[node].encode(),
        )
        for node in (named[1].split(", ") if named else [])
    ]


def records_of(output):
    while output:
        end = 4 + int.from_bytes(output[:4], "little")
        yield output[4:end]
        output = output[end:]


def check_assembly(lowered, entries):
    """Only the metadata is compiled, as the rest would take most of the time."""
    module = lowered.with_suffix(".metadata.ll")
    text = lowered.read_text()
    module.write_text(
        "\n".join(re.findall(r'(?m)^(?:!llvm.printf.*|!\d+ = !{!".*"})$', text))
    )
    target = ("-triple=amdgcn-amd-amdhsa", "-mcpu=gfx90a")
    assembly = lowered.with_suffix(".s")
    run("llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", module, "-o", assembly)
    assembled = run("llvm-mc", *target, "-filetype=obj", assembly)
    for entry in entries:
        assert entry in assembled, f"{assembly} damages {entry}"


def check(kind, seed, scratch, cc1):
    generator = random.Random(seed)
    calls = [Call(generator, kind != "opencl", f"v{n}") for n in range(CALLS_PER_SEED)]
    statements = [call.statement() for call in calls]
    if kind == "opencl":
        head = OPENCL
        flags = [
            "-xcl",
            "-cl-std=CL2.0",
            "-finclude-default-header",
            "-fdeclare-opencl-builtins",
        ]
    else:
        head = HIP
        flags = ["-xhip", "-fcuda-is-device", f"-mprintf-kind={kind}"]
    source, lowered, host = (
        scratch / f"{kind}{end}" for end in (".txt", ".ll", ".host.ll")
    )
    source.write_text(head + "{\n" + "\n".join(statements) + "\n}\n")
    flags += ["-triple", "amdgcn-amd-amdhsa", f"-O{seed % 4}", "-w", "-emit-llvm"]
    run(*cc1, *flags, source, "-o", lowered)

    ir = lowered.read_text()
    host.write_text(for_host(ir))
    records = list(
        records_of(run("lli", "-O0", "--extra-module", host, scratch / "device.ll"))
    )
    assert len(records) == len(calls), f"seed {seed}: {len(records)} records"
    entries = entries_of(ir)
    texts = getattr(rocm, f"print_{kind}")(entries, records)
    for call, statement in zip(calls, statements):  # noqa: B905
        try:
            text = next(texts)
        except rocm.Unreadable as problem:
            text = problem
        if text != call.printed:
            sys.exit(
                f"seed {seed}: {statement}\n{call.format}\n"
                f"want {call.printed}\ngot  {text}"
            )
    if entries:
        check_assembly(lowered, entries)
    return len(calls)


def main():
    kind, first, last, scratch, *cc1 = sys.argv[1:]
    scratch = Path(scratch)
    scratch.mkdir(exist_ok=True)
    run(
        *cc1,
        "-emit-llvm",
        Path(__file__).with_name("device.c"),
        "-o",
        scratch / "device.ll",
    )
    seeds = range(int(first), int(last) + 1)
    print(sum(check(kind, seed, scratch, cc1) for seed in seeds), "calls agree")


if __name__ == "__main__":
    main()
