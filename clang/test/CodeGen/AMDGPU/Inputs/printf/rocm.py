"""A model of how the ROCm runtime turns printf records into text.

Where a released runtime would misread its input, this raises Unreadable.
"""

import ctypes
import re
import struct

LIBC = ctypes.CDLL(None)
CONTROLS = dict(zip(b"abfnrv", b"\a\b\f\n\r\v"))  # noqa: B905


class Unreadable(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise Unreadable(problem)


def c_printf(format, *arguments):
    """What the C library prints. Integers are passed in 64 bits."""
    types = {int: ctypes.c_uint64, float: ctypes.c_double, bytes: ctypes.c_char_p}
    out = ctypes.create_string_buffer(1 << 14)
    values = [types[type(argument)](argument) for argument in arguments]
    size = LIBC.snprintf(out, ctypes.c_size_t(len(out)), format, *values)
    return out.raw[:size]


def read_entry(entry):
    """The id, the sizes and the format of a metadata entry."""
    ident, count, rest = entry.split(b":", 2)
    *sizes, format = rest.split(b":", int(count))
    require(len(sizes) == int(count), "sizes are missing")
    format = re.sub(
        rb"\\(72|[abfnrv])",
        lambda m: b":" if m[1] == b"72" else bytes([CONTROLS[m[1][0]]]),
        format,
    )
    return int(ident), [int(size) for size in sizes], format


def _opencl_scalar(text, specifier, raw):
    if specifier in b"eEfgGa":
        require(len(raw) in (4, 8), "not every runtime reads a half")
        (value,) = struct.unpack("<f" if len(raw) == 4 else "<d", raw)
        return c_printf(text + specifier, value)
    require(len(raw) in (4, 8), "not every runtime extends a narrow integer")
    length = b"l" if len(raw) == 8 and specifier != b"p" else b""
    require(not text.endswith(b"ll"), "the runtime makes lll of ll")
    return c_printf(text + length + specifier, int.from_bytes(raw, "little"))


def _opencl_record(sizes, format, data):
    require(len(data) == sum(sizes), "the record is not as large as its entry says")
    printed = b""
    for size in sizes:
        found = re.match(
            rb"(?s)([^%]*)% *([^%n]*?)(?:v(\d+))?(l?)([cdieEfgGaosuxXp])", format
        )
        require(found, "a conversion is missing")
        before, amounts, lanes, length, specifier = found.groups()
        format = format[found.end() :]
        require(not re.search(rb"h[hl]", before + amounts), "hh and hl are cut out")
        require(re.fullmatch(rb"[-+ #0-9.]*", amounts), "an unknown conversion")
        printed += before
        if specifier == b"s":
            string = data[: data.index(0)]
            require(string, "an empty string prints as (null)")
            printed += c_printf(b"%" + amounts + b"s", string)
            data = data[len(string) // 4 * 4 + 4 :]
            continue
        count = int(lanes or 1)
        step = size // (4 if count == 3 else count)
        printed += b",".join(
            _opencl_scalar(b"%" + amounts + length, specifier, data[at : at + step])
            for at in range(0, count * step, step)
        )
        data = data[size:]
    return printed + format


def print_opencl(entries, records):
    table = {}
    for ident, sizes, format in map(read_entry, entries):
        require(ident not in table, "an id is repeated")
        require(ident <= len(entries), "an id is not small")
        require((sizes, format) not in table.values(), "a format is repeated")
        table[ident] = sizes, format
    for record in records:
        yield _opencl_record(*table[int.from_bytes(record[:4], "little")], record[4:])


def _hip_arguments(format, data):
    data = bytearray(data)

    def take(size=8):
        require(len(data) >= size, "an argument is missing")
        raw = bytes(data[:size])
        del data[:size]
        return raw

    def convert(found):
        conversion = found[0]
        if conversion == b"%%":
            return b"%"
        require(b"L" not in conversion, "a slot is not a long double")
        stars = [
            int.from_bytes(take(), "little") for _ in re.findall(rb"\*", conversion)
        ]
        if conversion.endswith(b"s"):
            printed = c_printf(conversion, *stars, bytes(data[: data.index(0)]))
            take(len(printed) // 8 * 8 + 8)
            return printed
        code = "<d" if conversion[-1] in b"aAeEfFgG" else "<Q"
        return c_printf(conversion, *stars, *struct.unpack(code, take()))

    return re.sub(rb"(?s)%%|%.*?[diouxXfFeEgGaAcspn]", convert, format)


def _hip_message(data):
    format = data[: data.index(0)]
    return _hip_arguments(format, data[len(format) // 8 * 8 + 8 :])


def print_hostcall(entries, messages):
    return map(_hip_message, messages)


def print_buffered(entries, records):
    require(entries, "there is no buffer without metadata")
    formats = {}
    for _, _, text in map(read_entry, entries):
        digest, format = text.split(b",", 1)
        require(int(digest, 16) not in formats, "a hash is repeated")
        formats[int(digest, 16)] = format
    for record in records:
        (header,) = struct.unpack_from("<I", record)
        require(header >> 2 == len(record), "the header has another size")
        if header & 2:
            format = formats[int.from_bytes(record[4:12], "little")]
            yield _hip_arguments(format, record[12:])
        else:
            yield _hip_message(record[4:])
