"""Draws an island with moderngl, on EGL with no window: tessera run python moderngl_terrain.py island.png"""

import sys

import moderngl
import numpy as np
from PIL import Image

SIZE = (960, 600)
GRID = 400

CAMERA = """
#version 430 core
const vec3 eye = vec3(0.0, 1.0, 1.7);
const vec3 to_sun = normalize(vec3(-0.6, 0.45, -0.3));
vec4 project(vec3 world) {
    vec3 forward = normalize(vec3(0.0, -0.05, 0.0) - eye);
    vec3 right = vec3(1.0, 0.0, 0.0), from_eye = world - eye;
    float depth = dot(from_eye, forward);
    return vec4(1.7 * dot(from_eye, right), 2.72 * dot(from_eye, cross(right, forward)), 1.01 * depth - 0.2, depth);
}
"""

HEIGHT = """
uniform sampler2D heights;
float height_at(vec2 place) { return textureLod(heights, place * 0.5 + 0.5, 0.0).r; }
"""

# How much of the sun each place sees past the hills.
SUNLIGHT_COMPUTE = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) uniform writeonly image2D sunlight;
void main() {
    vec2 place = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(sunlight)) * 2.0 - 1.0;
    vec3 world = vec3(place.x, max(height_at(place), 0.0), place.y);
    float sun = 1.0;
    for (float t = 0.02; t < 0.8; t += 0.02) {
        vec3 along = world + t * to_sun;
        sun = min(sun, max(12.0 * (along.y - height_at(along.xz)) / t, 0.0));
    }
    imageStore(sunlight, ivec2(gl_GlobalInvocationID.xy), vec4(sun));
}
"""

LAND_VERTEX = """
in vec2 place;
out vec3 world;
void main() {
    world = vec3(place.x, max(height_at(place), 0.0), place.y);
    gl_Position = project(world);
}
"""

LAND_FRAGMENT = """
layout(binding = 1) uniform sampler2D sunlight;
in vec3 world;
out vec4 colour;
void main() {
    const vec2 e = vec2(0.005, 0.0);
    float height = height_at(world.xz);
    vec3 normal = normalize(vec3(height - height_at(world.xz + e), e.x, height - height_at(world.xz + e.yx)));
    vec3 ground = mix(vec3(0.80, 0.72, 0.50), vec3(0.16, 0.34, 0.12), smoothstep(0.01, 0.03, height));
    ground = mix(vec3(0.36, 0.31, 0.28), ground, smoothstep(0.55, 0.75, normal.y - height * 0.5));
    ground = mix(ground, vec3(0.95), smoothstep(0.33, 0.37, height + 0.08 * (normal.y - 0.6)));
    if (height < 0.0) {
        ground = mix(vec3(0.03, 0.16, 0.34), vec3(0.2, 0.65, 0.65), exp(18.0 * height));
        normal = vec3(0.0, 1.0, 0.0);
    }
    float sun = clamp(dot(normal, to_sun), 0.0, texture(sunlight, world.xz * 0.5 + 0.5).r);
    vec3 light = ground * (vec3(0.16, 0.2, 0.3) + sun * vec3(1.3, 1.15, 0.9));
    colour = vec4(sqrt(mix(light, vec3(0.01, 0.02, 0.04), smoothstep(0.85, 1.0, length(world.xz)))), 1.0);
}
"""

TREE_VERTEX = """
in vec3 corner;
in vec2 place;
out float light;
void main() {
    light = 0.25 + 0.3 * corner.y + 0.2 * max(dot(corner.xz, to_sun.xz), 0.0);
    gl_Position = project(vec3(place.x, height_at(place), place.y) + corner * vec3(0.007, 0.03, 0.007));
}
"""

TREE_FRAGMENT = """
in float light;
out vec4 colour;
void main() { colour = vec4(light * vec3(0.45, 0.9, 0.45), 1.0); }
"""


def make_heights(random: np.random.Generator) -> np.ndarray:
    x, z = np.meshgrid(np.linspace(-1, 1, GRID), np.linspace(-1, 1, GRID))
    ridges = np.zeros_like(x)
    for wave in range(40):
        frequency, angle, phase = 2.5 * 1.085**wave, random.uniform(0, 6.28), random.uniform(0, 6.28)
        ridges += (0.64 - np.abs(np.sin(frequency * (x * np.cos(angle) + z * np.sin(angle)) + phase))) / frequency
    return (np.exp(-3.5 * (x * x + z * z)) * (0.5 + 0.3 * ridges) - 0.1 + 0.03 * ridges).astype("f4")


def bake_sunlight(context: moderngl.Context) -> moderngl.Texture:
    sunlight = context.texture((2 * GRID, 2 * GRID), 1, dtype="f4")
    sunlight.bind_to_image(0, read=False)
    context.compute_shader(CAMERA + HEIGHT + SUNLIGHT_COMPUTE).run(sunlight.width // 8, sunlight.height // 8)
    context.memory_barrier()
    return sunlight


def make_land(context: moderngl.Context) -> moderngl.VertexArray:
    places = np.dstack(np.meshgrid(np.linspace(-1, 1, GRID), np.linspace(-1, 1, GRID))).astype("f4")
    cells = np.arange(GRID * GRID).reshape(GRID, GRID)[:-1, :-1].reshape(-1, 1)
    indices = (cells + [0, GRID, 1, 1, GRID, GRID + 1]).astype("u4")
    program = context.program(CAMERA + HEIGHT + LAND_VERTEX, CAMERA + HEIGHT + LAND_FRAGMENT)
    return context.vertex_array(program, [(context.buffer(places), "2f", "place")], context.buffer(indices))


def make_trees(context: moderngl.Context, places: np.ndarray) -> moderngl.VertexArray:
    rim = [(np.cos(angle), 0, np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 7)]
    cone = np.array([(0, 1, 0), *rim], "f4")
    program = context.program(CAMERA + HEIGHT + TREE_VERTEX, CAMERA + TREE_FRAGMENT)
    buffers = [(context.buffer(cone), "3f", "corner"), (context.buffer(places), "2f/i", "place")]
    return context.vertex_array(program, buffers)


def main(path: str) -> None:
    context = moderngl.create_context(standalone=True, backend="egl", require=430)
    print("Renderer:", context.info["GL_RENDERER"])

    random = np.random.default_rng(3)
    heights = make_heights(random)
    texture = context.texture((GRID, GRID), 1, heights, dtype="f4")
    texture.repeat_x = texture.repeat_y = False
    texture.use()
    bake_sunlight(context).use(1)
    lowland = np.argwhere((heights > 0.03) & (heights < 0.12))[:, ::-1]
    trees = (random.choice(lowland, 1500) / (GRID - 1) * 2 - 1).astype("f4", order="C")

    target = context.simple_framebuffer(SIZE, samples=4)
    target.use()
    target.clear(0.1, 0.1414, 0.2, 1.0)
    context.enable(moderngl.DEPTH_TEST)
    make_land(context).render()
    make_trees(context, trees).render(moderngl.TRIANGLE_FAN, instances=len(trees))

    resolved = context.simple_framebuffer(SIZE)
    context.copy_framebuffer(resolved, target)
    Image.frombytes("RGB", SIZE, resolved.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(path)
    if (error := context.error) != "GL_NO_ERROR":
        sys.exit(error)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "island.png")
