"""Random valid calls of printf, each with what the C library prints for it."""

import struct
from dataclasses import dataclass, field

from rocm import c_printf

TEXTS = [
    b" ",
    b"x=",
    b"monthly ",
    b"withhold",
    b":",
    b"\t",
    b"\n",
    b"\r\x07\x08\x0c\x0b",
    b"%",
    b"\\",
    b"\\n",
    b"\\72",
    b"dir\\file",
    b"72",
    b"n",
    b"h",
    b"l",
    b"v",
    b"s",
    b"; ",
    b"//",
    b"/*",
    b"*/",
    b"#",
    b'"',
    b"'",
    b"\xc3\xa9",
    b"\xff",
    b"\x7f",
]
INTEGERS = {"hh": ("char", 8), "h": ("short", 16), "": ("int", 32), "l": ("long", 64)}
FLOATS = {"h": ("half", "e"), "hl": ("float", "f"), "l": ("double", "d")}


def literal(text):
    return '"' + "".join(f"\\{byte:03o}" for byte in text) + '"'


@dataclass
class Call:
    random: object
    is_hip: bool
    name: str
    format: bytes = b""
    printed: bytes = b""
    setup: str = ""
    arguments: list = field(default_factory=list)
    strings: int = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def local(self, declaration, value):
        name = f"{self.name}_{len(self.setup)}"
        self.setup += f"{declaration.format(name)} = {value}; "
        return name

    def pointer_to(self, text, other):
        """An expression for the string, as one of the ways to choose it."""
        pointer = "const char *" if self.is_hip else "constant char *"
        this, that = literal(text), literal(other)
        way = self.random.randrange(10)
        if way == 0:
            return f"(one ? {this} : {that})"
        if way == 1:
            return self.local(pointer + "{}", this)
        if way == 2:
            name = self.local(pointer + "{}", that)
            self.setup += f"if (one) {name} = {this}; "
            return name
        if way == 3:
            return self.local(pointer + "{}[]", f"{{{that}, {this}}}") + "[one]"
        if way == 4:
            return self.local(pointer + "{}", literal(b"ab" + text)) + " + 2"
        if way == 5:
            fields = "struct {{ long n; " + pointer + "s; }} {}[]"
            name = self.local(fields, f"{{{{one, {that}}}, {{one, {this}}}}}")
            return name + self.pick("[1].s", "[one].s")
        return this

    def amounts(self, flags, has_precision=True):
        """The start of a conversion, and the values of its stars."""
        spelling = "%" + "".join(
            self.random.sample(flags, self.pick(0, 0, 1, len(flags)))
        )
        stars = []
        for prefix in ("", ".") if has_precision else ("",):
            amount = self.pick(None, None, 1, 3, 8, 12, 70, "*")
            if amount == "*":
                stars.append(self.pick(-20, -1, 0, 4, 16, 130))
                self.arguments.append(f"{stars[-1]}" + " * one" * self.is_hip)
            if amount is not None:
                spelling += f"{prefix}{amount}"
        if has_precision and "." not in spelling:
            spelling += self.pick("", "", "", ".", ".0")
        return spelling, stars

    def add_numbers(self, start, stars, length, specifier, c_type, values, spelled):
        if len(values) == 1:
            self.format += f"{start}{length}{specifier}".encode()
            self.arguments.append(f"({c_type})({spelled[0]})")
        else:
            self.format += f"{start}v{len(values)}{length or 'hl'}{specifier}".encode()
            elements = ", ".join(f"({c_type})({one})" for one in spelled)
            self.arguments.append(f"({c_type}{len(values)})({elements})")
        scalar = f"{start}{length if specifier in 'diouxX' else ''}{specifier}"
        self.printed += b",".join(c_printf(scalar.encode(), *stars, v) for v in values)

    def lanes(self):
        return 1 if self.is_hip else self.pick(1, 1, 1, 1, 2, 3, 4, 8, 16)

    def add_integer(self):
        specifier, length = self.pick(*"diouxX"), self.pick(*INTEGERS)
        c_type, bits = INTEGERS[length]
        start, stars = self.amounts("-0+ " if specifier in "di" else "-0")
        values = [
            self.pick(0, 7, -1, self.random.getrandbits(bits))
            for _ in range(self.lanes())
        ]
        factor = self.pick("", " * one")
        spelled = [f"{value % 2**64}ul{factor}" for value in values]
        self.add_numbers(start, stars, length, specifier, c_type, values, spelled)

    def add_float(self):
        lanes, length = self.lanes(), self.pick(*FLOATS)
        c_type, code = FLOATS[length]
        values = [
            self.pick(0.0, 0.1, -2.5, self.random.uniform(-999, 999))
            for _ in range(lanes)
        ]
        if code == "d":
            values[0] = self.pick(values[0], 16777217.0, 1e300, 1e-300)
        values = [struct.unpack(code, struct.pack(code, value))[0] for value in values]
        factor = self.pick("", " * one")
        spelled = [value.hex() + factor for value in values]
        specifier = self.pick(*"ffeEgGaF" + "A" * self.is_hip)
        # The runtime drops a lone space from some conversions with a width.
        start, stars = self.amounts("-0+#" + " " * self.is_hip)
        if lanes == 1:
            length = self.pick("", "l")
        if self.is_hip and c_type == "half":
            c_type = "_Float16"
        self.add_numbers(start, stars, length, specifier, c_type, values, spelled)

    def add_character(self):
        start, stars = self.amounts("-", has_precision=False)
        value = self.random.randrange(1, 256)
        self.add_numbers(start, stars, "", "c", "char", [value], [f"{value} * one"])

    def add_pointer(self):
        value = self.random.getrandbits(47) + 1
        c_type = "char *" if self.is_hip else "global char *"
        self.add_numbers("%", [], "", "p", c_type, [value], [f"{value}ul * one"])

    def add_string(self):
        def text():
            size = self.pick(0, 0, 1, 3, 4, 7, 8, 16, 55, 56, 57, 112, 150)
            return bytes(self.random.choices(b"abcdefs%\\: ", k=size))

        start, stars = self.amounts("-")
        value = text()
        printed = c_printf(f"{start}s".encode(), *stars, value)
        way = self.random.randrange(7)
        if way == 0:
            argument = f"opaque({literal(value)})"
        elif way == 1:
            argument = self.local("char {}[]", literal(value))
        elif way == 2 and not self.strings and start.endswith((".3", ".8")):
            argument = f"unterminated({literal(value.ljust(8, b'_'))}, {start[-1]})"
            printed = c_printf(f"{start}s".encode(), *stars, value.ljust(8, b"_"))
        else:
            argument = self.pointer_to(value, text())
        self.strings += 1
        self.format += f"{start}s".encode()
        self.arguments.append(argument)
        self.printed += printed

    def add_text(self):
        text = self.pick(*TEXTS)
        self.format += text.replace(b"%", b"%%")
        self.printed += text

    def statement(self):
        kinds = [self.add_text] * 4 + [self.add_string] * 3
        kinds += [self.add_integer, self.add_float] * 2
        kinds += [self.add_character, self.add_pointer]
        for _ in range(self.random.randrange(8)):
            self.pick(*kinds)()
        self.format += b"\n"
        self.printed += b"\n"
        self.arguments += self.pick([], [], [], ["one"], ['"excess"', "2.5"])
        format = self.pointer_to(self.format, self.pick(b"other\n", b"%s %f\n"))
        return f"{self.setup}printf({', '.join([format, *self.arguments])});"
