// Counts once at each end of its counters, and calls the target that its
// argument names. -DLARGE puts many pages of counters in between.

int __llvm_profile_dump(void); // NOLINT(readability-identifier-naming)

void hitFirst(void) {} // NOLINT(misc-use-internal-linkage)

#ifdef LARGE
#  include "large.inc"
#endif

static void hitLast(void) {}
static void other(void) {}

static void site(void (*Target)(void)) { Target(); }

int main(int Argc, char **Argv) {
  site(Argc > 1 ? other : hitFirst);
  if (Argc > 1)
    hitFirst();
  hitLast();
  return __llvm_profile_dump() != 0;
}
