// Stands in for the device library on the host. Writes each record or hostcall
// message to standard output, after its size as a 32-bit integer.

typedef __UINT64_TYPE__ U64;
typedef __UINT32_TYPE__ U32;

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
long write(int, const void *, U64);
int mprotect(void *, U64, int);
void run(int);

enum { PageSize = 1 << 16, Unwritten = '#' };
// Like the device's buffer, this is aligned to no more than 4 bytes.
static _Alignas(16) char Storage[4 + (1 << 16)];
static char *const Record = Storage + 4;
static U32 Used;
static char Pages[3 * PageSize];
static char *Unreadable;

static void flush(void) {
  for (U32 I = Used; Used && I != Used + 64; ++I)
    if (Record[I] != Unwritten)
      __builtin_trap();
  if (Used) {
    write(1, &Used, sizeof(Used));
    write(1, Record, Used);
  }
  __builtin_memset(Storage, Unwritten, sizeof(Storage));
  Used = 0;
}

char *__printf_alloc(U32 Size) {
  flush();
  Used = Size;
  return Record;
}

static U64 append(U64 Message, const void *Bytes, U64 Size, U32 IsLast) {
  if (!Message || Message != Used + 1)
    __builtin_trap();
  __builtin_memcpy(Record + Used, Bytes, Size);
  for (Used += Size; Used % 8; ++Used)
    Record[Used] = 0;
  if (!IsLast)
    return Used + 1;
  flush();
  return 0;
}

U64 __ockl_printf_begin(U64 Version) { return Used ? 0 : 1; }

U64 __ockl_printf_append_args(U64 Message, U32 Count, U64 A, U64 B, U64 C,
                              U64 D, U64 E, U64 F, U64 G, U32 IsLast) {
  U64 Slots[] = {A, B, C, D, E, F, G};
  return append(Message, Slots, Count * sizeof(U64), IsLast);
}

U64 __ockl_printf_append_string_n(U64 Message, const char *String, U64 Size,
                                  U32 IsLast) {
  return String ? append(Message, String, Size, IsLast)
                : append(Message, "", 1, IsLast);
}

// Hides a string from the compiler.
const char *opaque(const char *String) { return String; }

// Copies characters to where reading one more is fatal.
const char *unterminated(const char *String, int Size) {
  return __builtin_memcpy(Unreadable - Size, String, Size);
}

int main(void) {
  Unreadable = __builtin_align_up(Pages + PageSize, PageSize);
  mprotect(Unreadable, PageSize, 0);
  flush();
  run(1);
  flush();
  return 0;
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
