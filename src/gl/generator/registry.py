"""Reads the facts that the driver needs from the Khronos registry, gl.xml."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# In the order of gl::Api.
APIS = ("core", "compatibility", "es")


@dataclass
class Parameter:
    type: str
    name: str
    # For a pointer, how many elements it points at, in terms of the other parameters.
    length: str | None


@dataclass
class Command:
    name: str
    result: str
    parameters: list[Parameter]
    alias_of: str | None
    # The first version of each API that has the command, as 10 * major + minor; 0 if an extension brings it.
    since: dict[str, int] = field(default_factory=dict)


@dataclass
class Registry:
    typedefs: list[str]
    # Name to C literal. The constants of OpenGL itself come first, then those of advertised extensions.
    constants: dict[str, str]
    # The constants that name a value, as opposed to a bit or a count, in the same order.
    enumerants: list[str]
    commands: dict[str, Command]

    def canonical(self, name: str) -> Command:
        """The command that `name` is an alias of, or else the command itself."""
        command = self.commands[name]
        return self.canonical(command.alias_of) if command.alias_of in self.commands else command


def read_extension_table(path: Path) -> dict[str, list[str]]:
    """Maps each advertised extension to the APIs that have it."""
    rows = (line.partition("#")[0].split() for line in path.read_text().splitlines())
    table = {row[0]: row[1:] for row in rows if row}
    for name, apis in table.items():
        if not apis or not set(apis) <= set(APIS):
            raise SystemExit(f"{path}: {name} must be followed by some of {', '.join(APIS)}")
    return table


def _declared_type(element: Element) -> str:
    """The C type of a <proto> or <param>: all of its text before the name."""
    return "".join(element.itertext()).removesuffix(element.findtext("name", "")).strip()


def _read_parameter(element: Element) -> Parameter:
    return Parameter(_declared_type(element), element.findtext("name", ""), element.get("len"))


def _read_command(element: Element) -> Command:
    prototype, alias = element.find("proto"), element.find("alias")
    assert prototype is not None
    return Command(
        name=prototype.findtext("name", ""),
        result=_declared_type(prototype),
        parameters=[_read_parameter(parameter) for parameter in element.iterfind("param")],
        alias_of=None if alias is None else alias.attrib["name"],
    )


def _applies(block: Element, api: str) -> bool:
    """Whether a <feature>, <require> or <remove> speaks of `api`."""
    return block.get("api") in (None, "gles2" if api == "es" else "gl") and block.get("profile") in (None, api)


def _names(parent: Element, tag: str, kind: str, api: str) -> list[str]:
    blocks = (block for block in parent.iterfind(tag) if _applies(block, api))
    return [item.attrib["name"] for block in blocks for item in block.iterfind(kind)]


def _record_versions(registry: Registry, root: Element, extensions: dict[str, list[str]]) -> None:
    for api in APIS:
        for feature in root.iterfind("feature"):
            if _applies(feature, api):
                version = int(feature.attrib["number"].replace(".", ""))
                for name in _names(feature, "require", "command", api):
                    registry.canonical(name).since.setdefault(api, version)
                for name in _names(feature, "remove", "command", api):
                    registry.canonical(name).since.pop(api, None)
    for extension in root.iterfind("extensions/extension"):
        for api in extensions.get(extension.attrib["name"], []):
            for name in _names(extension, "require", "command", api):
                registry.canonical(name).since[api] = 0


def read_registry(path: Path, extensions: dict[str, list[str]]) -> Registry:
    root = ElementTree.parse(path).getroot()
    literals: dict[str, str] = {}
    bits: set[str] = set()
    for group in root.iterfind("enums"):
        for enum in group.iterfind("enum"):
            if enum.get("api") in (None, "gl"):
                literals[enum.attrib["name"]] = enum.attrib["value"] + enum.get("type", "")
                if group.get("type") == "bitmask":
                    bits.add(enum.attrib["name"])

    advertised = [item for item in root.iterfind("extensions/extension") if item.attrib["name"] in extensions]
    sources = root.findall("feature") + advertised
    preferred = [enum.attrib["name"] for source in sources for enum in source.iterfind("require/enum")]
    constants = {name: literals[name] for name in [*preferred, *literals] if name in literals}

    declarations = ("".join(element.itertext()) for element in root.iterfind("types/type"))
    commands = (_read_command(element) for element in root.iterfind("commands/command"))
    registry = Registry(
        typedefs=[text for text in declarations if re.match("typedef|#", text)],
        constants=constants,
        enumerants=[name for name in dict.fromkeys(preferred) if name in constants and name not in bits],
        commands={command.name: command for command in commands},
    )
    _record_versions(registry, root, extensions)
    return registry
