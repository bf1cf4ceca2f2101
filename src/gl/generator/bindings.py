r"""Finds the C++ function behind each GL command, by reading the `*_api.h` headers.

A declaration whose first parameter is the context serves the command of the same name, whatever the underscores and
capitals: `void tex_image_2d(Context&, ...);` is glTexImage2D.

Comment lines just above a declaration make it serve a family of commands instead:

    // GL: Uniform([1-4])(f|i|ui)v -> $0, $1, \1, $2
    // GL: Uniform([1-4])(f|i|ui) -> $0, 1, \1, $1...
    void uniform(Context&, GLint location, GLsizei count, int components, InputValues values);

The pattern is a regular expression for whole command names, less "gl". What follows `->` is the C++ argument list after
the context: `$0` is the command's first argument, `$1...` points at an array of its arguments from the second on, and
`\1` is the pattern's first group. Without `->`, the arguments pass as they are. The list may go on in indented lines.

For families whose members differ in their parameters, `$-1` is the last argument, `$width` is the one that gl.xml calls
so, and `$depth|1` is 1 where there is none. `${texture target is_ext}` gives designated initialisers for those of the
parameters that the command has; `is_ext` counts as one, and is true, for a command whose name ends in EXT.

Aliases (glGenBuffersARB) follow their command, unless a pattern is exactly their name. So does a command of an
advertised extension that has no function of its own, if it differs from another only by its suffix
(glBindFramebufferOES). The C++ compiler checks every call.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from registry import Command, Registry

DECLARATION = re.compile(r"((?:^//.*\n)*)^\w[\w:*& ]*?\b(\w+)\(\s*(?:const )?Context&", re.MULTILINE)
SUFFIX = re.compile(r"(ARB|EXT|KHR|OES|AMD|ANGLE|APPLE|ATI|MESA|NV)$")
FAMILY = re.compile(r"^// GL: (\S+)(?: -> (.*))?$", re.MULTILINE)


@dataclass
class Binding:
    command: Command
    function: str
    # C++ expressions, in terms of the names that gl.xml gives the command's parameters.
    arguments: str
    header: Path
    # The command and its aliases.
    names: list[str] = field(default_factory=list)


def _arguments(command: Command, template: str | None) -> str:
    names = [parameter.name for parameter in command.parameters]
    if template is None:
        return ", ".join(names)
    values = {name: name for name in names} | ({"is_ext": "true"} if command.name.endswith("EXT") else {})

    def initialisers(match: re.Match[str]) -> str:
        return "{" + ", ".join(f".{name} = {values[name]}" for name in match[1].split() if name in values) + "}"

    template = re.sub(r"\$\{(.*?)\}", initialisers, template)
    template = re.sub(r"\$(-?\d+)\.\.\.", lambda m: f"std::array{{{', '.join(names[int(m[1]):])}}}.data()", template)
    template = re.sub(r"\$(-?\d+)", lambda m: names[int(m[1])], template)
    template = re.sub(r"\$(\w+)\|(\$?\w+)", lambda m: values.get(m[1], m[2]), template)
    return re.sub(r"\$(\w+)", lambda m: values[m[1]], template)


def _family(registry: Registry, header: Path, function: str, pattern: str, template: str) -> Iterator[Binding]:
    expression = re.compile(f"gl(?:{pattern})")
    for command in registry.commands.values():
        stands_alone = registry.canonical(command.name) is command or command.name == f"gl{pattern}"
        if stands_alone and (match := expression.fullmatch(command.name)):
            yield Binding(command, function, _arguments(command, match.expand(template) if template else None), header)


def _signature(command: Command) -> list[str]:
    return [command.result, *(re.sub(r"const| ", "", parameter.type) for parameter in command.parameters)]


def _add_aliases(registry: Registry, bindings: dict[str, Binding]) -> None:
    for name, command in registry.commands.items():
        binding = bindings.get(name) or bindings.get(registry.canonical(name).name)
        plain = registry.commands.get(SUFFIX.sub("", name))
        if not binding and command.apis and plain and _signature(plain) == _signature(command):
            binding = bindings.get(registry.canonical(plain.name).name)
        if binding:
            binding.names.append(name)


def find_bindings(registry: Registry, headers: list[Path]) -> dict[str, Binding]:
    by_plain_name = {name[2:].replace("_", "").lower(): name for name in registry.commands}
    bindings: dict[str, Binding] = {}
    for header in headers:
        for comment, function in DECLARATION.findall(header.read_text()):
            lines = FAMILY.findall(comment.replace("\n//     ", " "))
            families = [list(_family(registry, header, function, *line)) for line in lines]
            if not families and (name := by_plain_name.get(function.replace("_", ""))):
                command = registry.canonical(name)
                families = [[Binding(command, function, _arguments(command, None), header)]]
            if not families or not all(families):
                raise SystemExit(f"{header}: the name or a pattern of {function} matches no command of gl.xml")
            for binding in (binding for family in families for binding in family):
                if bindings.setdefault(binding.command.name, binding) is not binding:
                    raise SystemExit(f"{header}: {binding.command.name} is implemented twice")
    _add_aliases(registry, bindings)
    return bindings
