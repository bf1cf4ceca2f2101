"""Writes the parts of the GL layer that are data: types, constants, names and entry points."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from bindings import Binding, find_bindings
from display_lists import heeded_modes, recording
from registry import APIS, Registry, read_extension_table, read_registry

NEVER = 0xFF
HASH_SLOTS = 8192


def types_header(registry: Registry) -> list[str]:
    # Sorted, so that advertising an extension leaves this header, which everything includes, as it was.
    defines = [f"#define {name} {literal}" for name, literal in sorted(registry.constants.items())]
    return ["#pragma once", *registry.typedefs, *defines]


def array(declaration: str, items: Iterable[object]) -> str:
    return f"constexpr {declaration}[] = {{\n" + "".join(f"{item},\n" for item in items) + "};"


def string_pool(name: str, strings: list[str]) -> tuple[str, list[int]]:
    """One array that holds all of `strings`, and their offsets. Unlike pointers, offsets need no relocation."""
    offsets = [0]
    for string in strings:
        offsets.append(offsets[-1] + len(string) + 1)
    return f"constexpr char {name}[] =\n" + "\n".join(f'"{string}\\0"' for string in strings) + ";", offsets[:-1]


def enum_names(registry: Registry) -> list[str]:
    names: dict[int, str] = {}
    for name in registry.enumerants:
        value = int(registry.constants[name].rstrip("ul"), 0)
        # Too many constants share the smallest values for any one of their names to be the right one.
        if 0x100 <= value <= 0xFFFFF:
            names.setdefault(value, name)
    values = sorted(names)
    pool, offsets = string_pool("enum_name_pool", [names[value] for value in values])
    return [pool, array("NamedEnum named_enums", (f"{{{v:#x}, {offset}}}" for v, offset in zip(values, offsets)))]


def extension_names(extensions: dict[str, list[str]]) -> list[str]:
    names = sorted(extensions)
    pool, offsets = string_pool("extension_name_pool", names)
    listed: list[int] = []
    lists = []
    for api in APIS:
        of_api = [offset for name, offset in zip(names, offsets) if api in extensions[name]]
        lists.append(f"{{{len(listed)}, {len(of_api)}}}")
        listed += of_api
    joined = " ".join(name for name in names if "compatibility" in extensions[name])
    return [
        pool,
        array("uint16_t extension_offsets", listed),
        array("ExtensionList extension_lists", lists),
        f'constexpr char compatibility_extension_string[] = "{joined} ";',
    ]


def entry_point(binding: Binding) -> str:
    command = binding.command
    parameters = ", ".join(f"[[maybe_unused]] {parameter.type} {parameter.name}" for parameter in command.parameters)
    gate = int.from_bytes((command.since.get(api, NEVER) for api in APIS), "little")
    arguments = ", ".join(filter(None, ["*context", binding.arguments]))
    return f"""{command.result} {command.name}({parameters}) noexcept {{
  if (const auto [context, records] = enter("{command.name}", {gate:#08x}, {heeded_modes(command)}); context) {{
    try {{
      {recording(command)}
      return gl::{binding.function}({arguments});
    }} catch (...) {{
      report_exception(*context);
    }}
  }}
  return{"" if command.result == "void" else " {}"};
}}"""


def entry_points(bindings: dict[str, Binding], includes: list[str]) -> list[str]:
    return [
        "#include <array>",
        *(f'#include "{path}"' for path in ["gl/dispatch/entry.h", "gl/legacy/lists/recording.h", *includes]),
        "namespace tessera::gl {",
        "namespace {",
        *(entry_point(binding) for binding in bindings.values()),
        "}",
        "void* entry_point(unsigned index) {",
        "switch (index) {",
        *(f"case {index}: return reinterpret_cast<void*>(&{name});" for index, name in enumerate(bindings)),
        "default: return nullptr;",
        "}}}",
    ]


def name_hash(name: str) -> int:
    """Must agree with name_hash in dispatch/proc_address.cpp."""
    value = 0
    for byte in name.encode():
        value = (value * 33 + byte) & 0xFFFFFFFF
    return value


def command_names(registry: Registry, bindings: dict[str, Binding]) -> list[str]:
    names = list(registry.commands)
    pool, offsets = string_pool("command_name_pool", names)
    entries = {name: index for index, name in enumerate(bindings)}
    rows = (f"{{{at}, {entries.get(registry.canonical(name).name, 'no_entry')}}}" for name, at in zip(names, offsets))
    slots: list[int | None] = [None] * HASH_SLOTS
    for index, name in enumerate(names):
        slot = name_hash(name) % HASH_SLOTS
        while slots[slot] is not None:
            slot = (slot + 1) % HASH_SLOTS
        slots[slot] = index
    table = array("uint16_t command_slots", ("empty_slot" if index is None else index for index in slots))
    return [pool, array("Command commands", rows), table]


def write_if_changed(path: Path, lines: list[str]) -> None:
    """Leaves an unchanged file alone, so that nothing is rebuilt for it."""
    text = "\n".join(["// Generated from gl.xml by src/gl/generator. Do not edit.", *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="gl.xml")
    parser.add_argument("layer", type=Path, help="the folder src/gl")
    parser.add_argument("output", type=Path, help="the folder to write into")
    options = parser.parse_args()

    extensions = read_extension_table(options.layer / "extensions.txt")
    registry = read_registry(options.registry, extensions)
    headers = sorted(options.layer.rglob("*_api.h"))
    bindings = find_bindings(registry, headers)
    includes = [str(header.relative_to(options.layer.parent)) for header in headers]

    options.output.mkdir(parents=True, exist_ok=True)
    write_if_changed(options.output / "registry.h", types_header(registry))
    write_if_changed(options.output / "enum_names.inc", enum_names(registry))
    write_if_changed(options.output / "extension_names.inc", extension_names(extensions))
    write_if_changed(options.output / "command_names.inc", command_names(registry, bindings))
    write_if_changed(options.output / "entry_points.cpp", entry_points(bindings, includes))


if __name__ == "__main__":
    main()
