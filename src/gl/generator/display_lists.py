"""Says how each command behaves in the compatibility profile's special modes: while a display list is being compiled
(GL 4.6 compatibility, 21.4), and between glBegin and glEnd (10.7.5)."""

import re

from registry import Command, Parameter

# Commands that make vertices. They add themselves to a list, in a form that can be compiled into meshes.
VERTEX = re.compile(
    r"gl(Begin|End|ArrayElement|Rect\w+|EdgeFlagv?|Index(ub|[sifd])v?|FogCoord[fdh]\w*"
    r"|(Vertex|VertexAttrib[Is]?|Normal|Color|SecondaryColor|TexCoord|MultiTexCoord)P?[1-4]\w+)"
)
# Commands that are recorded, and may join a batch of vertices when they run.
BATCHED = re.compile(r"gl(CallLists?|PrimitiveRestartNV|Eval(Coord|Point)\w+)")
# Commands that are recorded, and may come between glBegin and glEnd.
WITHIN_PRIMITIVE = re.compile(r"gl(Material|VertexAttribL[1-4])\w+")
# Commands that programs put between small primitives, and that leave a batch waiting. All others draw it first.
KEEPS_BATCH = re.compile(
    # These touch nothing that it is drawn with.
    r"gl(Get(Error|(Boolean|Integer|Float|Double)v)|Is[A-Z]\w+|MatrixMode|PushMatrix|(Client)?ActiveTexture"
    r"|PixelStore\w|(En|Dis)ableClientState|(Vertex|Normal|Color|TexCoord)Pointer|Push(Client)?Attrib"
    # These draw it themselves if they change anything, most of them through update() in gl/state_rows.h.
    r"|(En|Dis)able|Pop(Client)?Attrib|BindTexture|(Material|Light|LightModel|Fog|TexEnv)[if]v?|ColorMaterial"
    r"|ShadeModel|Line(Width|Stipple)|PointSize|Polygon(Mode|Offset)|(Cull|Front)Face|(Alpha|Blend|Depth)Func"
    r"|(Color|Depth)Mask|(Load|Push|Pop)Name|Bitmap|(Raster|Window)Pos\w+)"
)
# Commands that run at once, besides those that return something. Draws read their arrays then, and make vertices.
UNLISTED = re.compile(
    r"gl(NewList|EndList|Gen[A-Z]\w+|Delete\w+|Get\w+|\w+Pointer(EXT)?|InterleavedArrays|ClientActiveTexture"
    r"|(Enable|Disable)(ClientState\w*|VertexArray\w+|VertexAttribArray)|(Push|Pop)ClientAttrib|(Un)?[lL]ockArraysEXT"
    r"|PrimitiveRestartIndex(NV)?|BindVertex\w+|VertexAttrib([IL]?Format|Binding|Divisor)|VertexBindingDivisor"
    r"|(Multi)?Draw(Arrays|Elements|RangeElements)\w*|PixelStore\w|TexBuffer\w*|TexStorage\w+|GenerateMipmap"
    r"|Tex\w+Multisample|EGLImage\w+|BindBuffer\w*|Buffer(Data|SubData|Storage)|CopyBufferSubData"
    r"|FlushMappedBufferRange|Invalidate\w+|Bind(Frame|Render)buffer\w*|Framebuffer\w+|Renderbuffer\w+|BlitFramebuffer"
    r"|(At|De)tachShader|Bind(Attrib|FragData)Location\w*|CompileShader|ShaderSource|(Link|Validate)Program"
    r"|TransformFeedbackVaryings|Finish|Flush|DebugMessage\w+|(Push|Pop)DebugGroup|Object(Ptr)?Label"
    r"|Create\w+|\w*Named(Buffer|Framebuffer|Renderbuffer|CopyBuffer|String)\w*|Clear(Buffer|Tex)(Sub)?(Data|Image)"
    r"|VertexArray\w+|TransformFeedbackBuffer\w+|\w+PointerEXT|\w*ClientAttribDefaultEXT|MemoryBarrier\w*"
    r"|Bind(Textures|Samplers|ImageTextures|ProgramPipeline)|ValidateProgramPipeline|(Program|Shader)Binary"
    r"|SpecializeShader|ReleaseShaderCompiler|MaxShaderCompilerThreads\w+|CompileShaderIncludeARB|LabelObjectEXT"
    r"|Texture(Storage\w+|View|Buffer\w*|RenderbufferEXT)|MultiTex(Buffer|Renderbuffer)EXT|CopyImageSubData\w*"
    r"|(Compressed|Copy)?TextureSubImage\dD|TextureParameter(I?u?i|f)v?|DispatchComputeIndirect|MultiModeDraw\w+)"
)
# Commands that still answer in a lost context (GL 4.6 core, 2.3.2).
SURVIVES_LOSS = re.compile(r"gl(GetError|GetGraphicsResetStatus\w*|GetSynciv|GetQueryObjectu?i(64)?v)")
MAY_BE_PROXY = re.compile(r"gl(Compressed)?(Tex|Texture|MultiTex)Image\dD(EXT)?")
# The lengths of arrays that gl.xml lacks, or gives in a form that _kept_data cannot measure, by the start of a name.
LENGTHS = {
    "glMatrix(Load|Mult)": "16",
    "gl(Viewport|Scissor)Array": "count * 4",
    "glDepthRangeArray": "count * 2",
    "glPatchParameterfv": "(pname == GL_PATCH_DEFAULT_OUTER_LEVEL ? 4 : 2)",
}


def is_recorded(command: Command) -> bool:
    writes = any("*" in parameter.type and "const" not in parameter.type for parameter in command.parameters)
    answers = writes or command.result != "void"
    return not (answers or VERTEX.fullmatch(command.name) or UNLISTED.fullmatch(command.name))


def heeded_modes(command: Command) -> str:
    """The gl::CommandMode that has set each mode that the command's entry point must attend to."""
    joins_batch = VERTEX.fullmatch(command.name) or BATCHED.fullmatch(command.name)
    outside_primitives = not joins_batch and not WITHIN_PRIMITIVE.fullmatch(command.name)
    flushes = not joins_batch and not KEEPS_BATCH.fullmatch(command.name)
    heeded = (is_recorded(command), outside_primitives, flushes, not SURVIVES_LOSS.fullmatch(command.name))
    return "{" + ", ".join("true" if flag else "false" for flag in heeded) + "}"


def _kept_data(command: Command, pointer: Parameter) -> str:
    """An expression that copies what `pointer` points at into the list, in terms of the parameters' own names."""
    names = {parameter.name for parameter in command.parameters}
    length = next((count for name, count in LENGTHS.items() if re.match(name, command.name)), pointer.length or "")
    if command.name == "glPolygonStipple":
        return "keep_bitmap(*context, 32, 32, mask)"
    if command.name == "glBitmap":
        return "keep_bitmap(*context, width, height, bitmap)"
    size = ", ".join(name for name in ("width", "height", "depth") if name in names)
    if pointer.name == "pixels":
        return f"keep_image(*context, {{{size}}}, format, type, pixels)"
    if length == "imageSize":
        block_format = "format" if "format" in names else "internalformat"
        return f"keep_blocks(*context, {{{size}}}, {block_format}, imageSize, {pointer.name})"
    if length == "mapsize":
        return f"keep_unpacked(*context, {pointer.name}, {length})"
    if match := re.fullmatch(r"COMPSIZE\((.*)\)", length):
        measure = {"points": "control_point_count", "lists": "list_name_bytes"}.get(pointer.name, "parameter_count")
        return f"keep_array(*context, {pointer.name}, {measure}({match[1]}))"
    if not length:
        raise SystemExit(f"{command.name}: gl.xml gives no length for {pointer.name}, so a list cannot record it")
    return f"keep_array(*context, {pointer.name}, int64_t{{1}} * {length})"


def recording(command: Command) -> str:
    """Adds a call of the command to the list being compiled, if one is, in place of the statement that follows."""
    if not is_recorded(command):
        return ""
    arguments = [_kept_data(command, p) if "*" in p.type else p.name for p in command.parameters]
    unpacks = any(re.match("keep_(bitmap|image|blocks|unpacked)", argument) for argument in arguments)
    condition = "records && !is_proxy_target(*context, target)" if MAY_BE_PROXY.fullmatch(command.name) else "records"
    call = ", ".join(["*context", "Unpacks::yes" if unpacks else "Unpacks::no", f"&{command.name}", *arguments])
    return f"if ({condition}) [[unlikely]] record_call({call}); else"
