"""Reads the facts that the driver needs from the Khronos registry, gl.xml."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# In the order of gl::Api.
APIS = ("core", "compatibility", "es", "es1")
# What gl.xml calls each.
REGISTRY_APIS = {"core": "gl", "compatibility": "gl", "es": "gles2", "es1": "gles1"}
# Unlike the commands that gl.xml calls them aliases of, these create their object at its first use.
NOT_ALIASES = ("glNamedBufferSubDataEXT", "glNamedBufferStorageEXT")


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
    # The APIs that have the command under this very name, in themselves or through an advertised extension.
    apis: set[str] = field(default_factory=set)
    # The advertised extensions that list it.
    extensions: set[str] = field(default_factory=set)


@dataclass
class Registry:
    typedefs: list[str]
    # Name to C literal. The constants of OpenGL itself come first, then those of advertised extensions.
    constants: dict[str, str]
    # The constants that name a value, as opposed to a bit or a count, in the same order.
    enumerants: list[str]
    commands: dict[str, Command]
    # For each API, the names of its constants and those of its advertised extensions.
    constants_of: dict[str, set[str]] = field(default_factory=dict)

    def value_of(self, constant: str) -> int:
        return int(self.constants[constant].rstrip("ul"), 0)

    def canonical(self, name: str) -> Command:
        """The command that `name` is an alias of, or else the command itself."""
        command = self.commands[name]
        return self.canonical(command.alias_of) if command.alias_of in self.commands else command


def read_extension_table(path: Path) -> dict[str, list[str]]:
    """Maps each advertised extension to the APIs that have it."""
    rows = (line.partition("#")[0].split() for line in path.read_text().splitlines())
    table: dict[str, list[str]] = {}
    for row in filter(None, rows):
        table.setdefault(row[0], []).extend(row[1:])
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
    name = prototype.findtext("name", "")
    return Command(
        name=name,
        result=_declared_type(prototype),
        parameters=[_read_parameter(parameter) for parameter in element.iterfind("param")],
        alias_of=None if alias is None or name in NOT_ALIASES else alias.attrib["name"],
    )


def _applies(block: Element, api: str) -> bool:
    """Whether a <feature>, <require> or <remove> speaks of `api`."""
    if api == "es1" and block.tag == "require" and block.get("api") == "gles2":
        return True  # An extension that ES 1.1 borrows, such as KHR_debug.
    return block.get("api") in (None, REGISTRY_APIS[api]) and block.get("profile") in (None, "common", api)


def _names(parent: Element, tag: str, kind: str, api: str) -> list[str]:
    blocks = (block for block in parent.iterfind(tag) if _applies(block, api))
    return [item.attrib["name"] for block in blocks for item in block.iterfind(kind)]


def _offered(root: Element, extensions: dict[str, list[str]], kind: str, api: str) -> set[str]:
    """The names of the commands or constants that `api` and its advertised extensions have."""
    names: set[str] = set()
    for feature in root.iterfind("feature"):
        if _applies(feature, api):
            names.update(_names(feature, "require", kind, api))
            names.difference_update(_names(feature, "remove", kind, api))
    for extension in root.iterfind("extensions/extension"):
        if api in extensions.get(extension.attrib["name"], []):
            names.update(_names(extension, "require", kind, api))
    return names


def _record_apis(registry: Registry, root: Element, extensions: dict[str, list[str]]) -> None:
    for api in APIS:
        for name in _offered(root, extensions, "command", api):
            registry.commands[name].apis.add(api)
        registry.constants_of[api] = _offered(root, extensions, "enum", api)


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
    _record_apis(registry, root, extensions)
    for extension in advertised:
        for command in extension.iterfind("require/command"):
            registry.commands[command.attrib["name"]].extensions.add(extension.attrib["name"])
    return registry
