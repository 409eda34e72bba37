"""Generate a large C program that yields realistic instrumentation profiles.

Functions have long Itanium-mangled names, a heavy-tailed number of branches,
and some indirect calls and variable-size memcpy calls (value-profile sites).
The program is run as `prog SEED [PERCENT]`: it calls a SEED-dependent PERCENT
(default 70) of the live functions. The other functions never run.
"""

import random
from pathlib import Path

FUNCTIONS_PER_UNIT = 2500
LIVE_FRACTION = 0.25
# The targets of indirect calls.
MAX_LEAVES = 2000
WORDS = """Value Type Node Graph Block Loop Call Expr Decl Stmt Map Set Vector
Iterator Builder Visitor Analysis Pass Manager Context Info Base Impl Traits
Handler Stream Buffer Reader Writer Symbol Section Target Machine Register Frame
Range Index Cache Table Entry Scope Module Function Operand Constant Memory
Access Alias Debug Location Token Parser Result Error Option Request""".split()  # noqa: SIM905
VERBS = "get set is create visit emit find insert erase update lower parse".split()  # noqa: SIM905
PRELUDE = """typedef unsigned (*fn)(unsigned);
extern fn leaves[];
extern char src[512], dst[512];
"""
MAIN = """#include <stdlib.h>
char src[512], dst[512];
static unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352d;
  x = (x ^ x >> 15) * 0x846ca68b;
  return x ^ x >> 16;
}
int main(int argc, char **argv) {
  unsigned seed = mix(argc > 1 ? atoi(argv[1]) : 0);
  unsigned percent = argc > 2 ? atoi(argv[2]) : 70;
  for (unsigned u = 0; percent && u < sizeof units / sizeof *units; u++)
    for (unsigned i = 0; units[u][i]; i++) {
      unsigned id = mix(u << 16 | i), x = mix(id ^ seed);
      if (x % 100 < percent)
        for (unsigned n = 1 + 2000 / (1 + id % 1000); n; n--)
          units[u][i](x = mix(x + 1));
    }
}
"""


def ident(rng: random.Random, prefix: str = "") -> str:
    text = prefix + "".join(rng.choices(WORDS, k=rng.randint(1, 3)))
    return f"{len(text)}{text}"


def mangle(rng: random.Random, scope: str, types: list[str], serial: int) -> str:
    method = ident(rng, f"{rng.choice(VERBS)}{serial:x}")
    count = min(20, int(rng.lognormvariate(0.6, 0.8)))
    return f"_ZN{scope}{method}E" + ("".join(rng.choices(types, k=count)) or "v")


def body(rng: random.Random, leaves: int) -> str:
    lines = []
    for _ in range(min(300, int(rng.lognormvariate(0.8, 1.35)))):
        lines.append(f"if(x&{rng.getrandbits(rng.randint(1, 12)) or 1})x+=7;")
    if rng.random() < 0.12:
        for _ in range(rng.choice([1, 1, 1, 2, 4])):
            fan = rng.choice([1, 1, 1, 2, 3, 8])
            lines.append(f"x+=leaves[{rng.randrange(leaves - 8)}+x%{fan}](x);")
    if rng.random() < 0.04:
        lines.append(f"__builtin_memcpy(dst,src,x%{rng.choice([2, 8, 300])});")
    return "".join(lines)


def generate(folder: Path, functions: int, seed: int = 1) -> None:
    """Write the program's C files into `folder`."""
    rng = random.Random(seed)
    leaves = min(MAX_LEAVES, functions // 10)
    spaces = [ident(rng).lower() for _ in range(12)]
    types = [
        f"{rng.choice(['P', 'RK', ''])}N{rng.choice(spaces)}{ident(rng)}E"
        for _ in range(3000)
    ]
    units = -(-functions // FUNCTIONS_PER_UNIT)
    for unit in range(units):
        out, live = [PRELUDE], []
        local_types = rng.sample(types, 100)
        first = unit * FUNCTIONS_PER_UNIT
        for serial in range(first, min(first + FUNCTIONS_PER_UNIT, functions)):
            if serial == first or rng.random() < 0.08:
                scope = rng.choice(spaces) + ident(rng)
            name = mangle(rng, scope, local_types, serial)
            out.append(f"unsigned {name}(unsigned x){{{body(rng, leaves)}return x;}}")
            if rng.random() < LIVE_FRACTION:
                live.append(name)
        out.append(f"fn unit{unit}[]={{{','.join([*live, '0'])}}};")
        (folder / f"u{unit}.c").write_text("\n".join(out) + "\n")
    names = [
        mangle(rng, rng.choice(spaces) + ident(rng), types, functions + i)
        for i in range(leaves)
    ]
    out = [PRELUDE]
    out += [f"unsigned {n}(unsigned x){{return x>>3;}}" for n in names]
    out.append(f"fn leaves[]={{{','.join(names)}}};")
    out += [f"extern fn unit{u}[];" for u in range(units)]
    out.append(f"fn *units[]={{{','.join(f'unit{u}' for u in range(units))}}};")
    (folder / "main.c").write_text("\n".join(out) + "\n" + MAIN)
