"""Generate an allocation-heavy C++ program with many allocation contexts.

Its functions form a layered call graph, whose leaves allocate in short-lived and in
retained ways. It is run as `prog SEED WALKS THREADS [SLEEP_MS]`. Each walk takes one
path through the graph, drawn from a skewed distribution. After a sleep of 1000 ms, the
retained objects are cold with -memprof-ave-lifetime-cold-threshold=1.
"""

import random
from pathlib import Path

LAYERS = 24
HEADER = """#include <map>
#include <string>
#include <vector>
extern thread_local std::vector<void *> kept;
inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352d;
  x = (x ^ x >> 15) * 0x846ca68b;
  return x ^ x >> 16;
}
char *make(unsigned n);
unsigned fill(std::vector<unsigned> &v, unsigned n);
unsigned text(unsigned n);
unsigned index(unsigned n);
"""
MAIN = """#include <cstdlib>
#include <thread>
#include <unistd.h>
thread_local std::vector<void *> kept;
thread_local volatile unsigned sink;
__attribute__((noinline)) char *make(unsigned n) { return new char[n]; }
unsigned fill(std::vector<unsigned> &v, unsigned n) {
  for (unsigned i = 0; i < n; i++) v.push_back(i);
  return v.back();
}
unsigned text(unsigned n) {
  std::vector<std::string> v(2, std::string(n, 'x'));
  return v[1][n / 2];
}
unsigned index(unsigned n) {
  std::map<unsigned, unsigned> m;
  for (unsigned i = 0; i < n; i++) m[mix(i)] += i;
  return m.begin()->second;
}
__attribute__((noinline)) void walk(unsigned seed, unsigned walks) {
  for (unsigned i = 0; i < walks; i++) {
    unsigned r = mix(seed + i), path = mix(r) % (1u << r % 19);
    sink = roots[mix(path) % (sizeof roots / sizeof *roots)](path);
  }
}
int main(int argc, char **argv) {
  unsigned seed = atoi(argv[1]), threads = atoi(argv[3]);
  unsigned walks = atoi(argv[2]) / threads;
  std::vector<std::thread> others;
  for (unsigned i = 1; i < threads; i++)
    others.emplace_back(walk, mix(seed + i), walks);
  walk(mix(seed), walks);
  for (std::thread &other : others) other.join();
  if (argc > 4) usleep(1000 * atoi(argv[4]));
}
"""
LEAVES = (
    "std::vector<unsigned> v; return fill(v, 1 + x % 8);",
    "return text(20 + x % 100);",
    "return index(1 + x % 6);",
    "char *p = make(64); for (int i = 0; i < 64; i++) ((volatile char *)p)[i] = i;"
    " delete[] p; return x;",
    "if (kept.size() < 300000) kept.push_back(make(256)); return x;",
)


def generate(folder: Path, width: int) -> None:
    """Write graph.cpp, with `width` functions in each layer, and main.cpp."""
    rng = random.Random(1)
    layers = [[f"stage{n}Handler{i}" for i in range(width)] for n in range(LAYERS)]
    graph = [HEADER]
    for depth in reversed(range(LAYERS)):
        for name in layers[depth]:
            graph.append(f"__attribute__((noinline)) unsigned {name}(unsigned x) {{")
            if depth + 1 == LAYERS:
                graph.append(rng.choice(LEAVES))
            else:
                left, right = rng.choices(layers[depth + 1], k=2)
                graph.append(f"x = mix(x + 1);\nif (x & 1) return {left}(x) + 1;")
                graph.append(f"return {right}(x) + 2;")
            graph.append("}")
    (folder / "graph.cpp").write_text("\n".join(graph) + "\n")
    main = [HEADER, *(f"unsigned {name}(unsigned);" for name in layers[0])]
    main.append(f"unsigned (*roots[])(unsigned) = {{{', '.join(layers[0])}}};")
    (folder / "main.cpp").write_text("\n".join([*main, MAIN]))
