"""Writes the parts of the GL layer that are data: types, constants, names and entry points."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from bindings import Binding, find_bindings
from display_lists import heeded_modes, recording
from registry import APIS, Registry, read_extension_table, read_registry

HASH_SLOTS = 8192
# Even reading the host's floating-point environment takes as long as a whole glVertex. These frequent commands do not,
# and so must do no arithmetic that could round or trap: see gl/exact_conversion.h.
IN_ANY_ENVIRONMENT = re.compile(
    r"gl(((Vertex|(Multi)?TexCoord)[1-4][sifd]|(Normal|Color)[34](u?b|[fd])|VertexAttrib[1-4]f)v?|End"
    r"|(Program)?Uniform\w+|Bind(Buffer\w*|Texture|Sampler|VertexArray|VertexBuffer)|UseProgram|ActiveTexture"
    r"|(En|Dis)able\w*|\w+Pointer|Scissor|GetError|BlendFunc\w*|Depth(Func|Mask)|(Push|Pop)Matrix"
    r"|MatrixMode|LoadIdentity|ShadeModel|Push(Client)?Attrib|PopClientAttrib|(Load|Push|Pop)Name|Is[A-Z]\w+"
    r"|Get(Uniform|Attrib)Location|Stencil(Func|Op|Mask)\w*|BlendEquation\w*|ColorMask|CullFace|FrontFace"
    r"|Get(Boolean|Integer|Integer64|Float|Double)(v|i_v)|Get(Tex|TexLevel|Buffer)Parameter[if]v|TexParameteri"
    r"|Get(Program|Shader)iv|GetUniformu?[if]v|(Bind|Check)Framebuffer(Status)?|(Gen|Delete)VertexArrays)"
)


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
        value = registry.value_of(name)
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
    strings = (" ".join([*(name for name in names if api in extensions[name]), ""]) for api in APIS)
    return [
        pool,
        array("uint16_t extension_offsets", listed),
        array("ExtensionList extension_lists", lists),
        *(f'constexpr char {api}_extension_string[] = "{string}";' for api, string in zip(APIS[1:], [*strings][1:])),
    ]


def es_constants(registry: Registry) -> list[str]:
    lines = []
    for api in ("es", "es1"):
        names = registry.constants_of[api] & registry.constants.keys()
        values = {registry.value_of(name) for name in names}
        bits = sum(1 << value for value in values if 0 <= value <= 0xFFFF)
        words = (hex(bits >> start & (1 << 64) - 1) for start in range(0, 0x10000, 64))
        lines.append(array(f"uint64_t {api}_constants", words))
    return lines


def accepting_apis(registry: Registry, binding: Binding) -> set[str]:
    apis = {api for name in binding.names for api in registry.commands[name].apis}
    # Other drivers run these in a core context, and OpenSubdiv calls them there without asking for the extension.
    if "GL_EXT_direct_state_access" in binding.command.extensions and "legacy" not in binding.header.parts[-3:]:
        apis.add("core")
    return apis


def entry_point(registry: Registry, binding: Binding) -> str:
    command = binding.command
    parameters = ", ".join(f"[[maybe_unused]] {parameter.type} {parameter.name}" for parameter in command.parameters)
    apis = accepting_apis(registry, binding)
    gate = sum(1 << APIS.index(api) for api in apis)
    arguments = ", ".join(filter(None, ["*context", binding.arguments]))
    environment = "" if IN_ANY_ENVIRONMENT.fullmatch(command.name) else "const DefaultFloatEnvironment environment;"
    answers = command.result != "void"
    return f"""{command.result} {command.name}({parameters}) {{
  {f"{command.result} answer{{}};" if answers else ""}
  {{
    {environment}
    const auto [context, records, was_in_primitive] = enter("{command.name}", {gate:#x}, {heeded_modes(command)});
    if (context) try {{
      {recording(command) if "compatibility" in apis else ""}
      {"answer = " if answers else ""}gl::{binding.function}({arguments});
    }} catch (...) {{
      report_exception(was_in_primitive);
    }}
  }}
  leave();
  {"return answer;" if answers else ""}
}}"""


def entry_points(registry: Registry, layer: Path, folder: str, bindings: list[Binding]) -> list[str]:
    """A source file for one folder's commands, so that a change to its headers compiles nothing of the others."""
    headers = sorted({str(binding.header.relative_to(layer.parent)) for binding in bindings})
    return [
        "#include <array>",
        *(f'#include "{path}"' for path in ["gl/dispatch/entry.h", "gl/legacy/lists/recording.h", *headers]),
        "namespace tessera::gl {",
        "namespace {",
        *(entry_point(registry, binding) for binding in bindings),
        "}",
        f"void* {folder}_entry_point(unsigned entry) {{",
        "switch (entry) {",
        *(f"case {at}: return reinterpret_cast<void*>(&{item.command.name});" for at, item in enumerate(bindings)),
        "default: return nullptr;",
        "}}}",
    ]


def entry_point_switch(folders: list[str]) -> list[str]:
    return [
        *(f"void* {folder}_entry_point(unsigned entry);" for folder in folders),
        "static void* entry_point(unsigned folder, unsigned entry) {",
        "switch (folder) {",
        *(f"case {index}: return {folder}_entry_point(entry);" for index, folder in enumerate(folders)),
        "default: return nullptr;",
        "}}",
    ]


def name_hash(name: str) -> int:
    """Must agree with name_hash in dispatch/proc_address.cpp."""
    value = 0
    for byte in name.encode():
        value = (value * 33 + byte) & 0xFFFFFFFF
    return value


def command_names(registry: Registry, folders: dict[str, list[Binding]]) -> list[str]:
    names = list(registry.commands)
    pool, offsets = string_pool("command_name_pool", names)
    places = {
        name: f"{folder}, {entry}"
        for folder, bindings in enumerate(folders.values())
        for entry, binding in enumerate(bindings)
        for name in binding.names
    }
    rows = (f"{{{at}, {places.get(name, '0, no_entry')}}}" for name, at in zip(names, offsets))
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
    folders: dict[str, list[Binding]] = {header.relative_to(options.layer).parts[0]: [] for header in headers}
    for binding in find_bindings(registry, headers).values():
        folders[binding.header.relative_to(options.layer).parts[0]].append(binding)

    options.output.mkdir(parents=True, exist_ok=True)
    write_if_changed(options.output / "registry.h", types_header(registry))
    write_if_changed(options.output / "enum_names.inc", enum_names(registry))
    write_if_changed(options.output / "extension_names.inc", extension_names(extensions))
    write_if_changed(options.output / "es_constants.inc", es_constants(registry))
    write_if_changed(options.output / "command_names.inc", command_names(registry, folders))
    write_if_changed(options.output / "entry_point.inc", entry_point_switch(list(folders)))
    for folder, bindings in folders.items():
        source = entry_points(registry, options.layer, folder, bindings)
        write_if_changed(options.output / f"{folder}_entry_points.cpp", source)


if __name__ == "__main__":
    main()
