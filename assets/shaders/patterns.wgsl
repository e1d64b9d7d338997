// Surface detail without textures. Each pattern fades to its mean once it is finer than a pixel.

// The numbers of `Pattern` in `core/world`.
const FACADE: u32 = 1u;
const PAVING: u32 = 2u;
const GRASS: u32 = 3u;
const TURF: u32 = 4u;
const WATER: u32 = 5u;
const PANE: u32 = 6u;

const GLASS_GLOSS: f32 = 0.85;
const WINDOW_CD_PER_M2: vec3f = vec3f(2.1, 1.35, 0.6);

// A surface that has no material.
struct Paint {
    albedo: vec3f,
    gloss: f32,
    // Exposed.
    glow: vec3f,
    metal: f32,
}

// Value noise about zero, with cells `size_m` across.
fn mottle(point: vec2f, size_m: f32, pixel_m: f32) -> f32 {
    let cell = floor(point / size_m);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), point / size_m - cell);
    let south = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), t.x);
    let north = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), t.x);
    return (mix(north, south, t.y) - 0.5) * saturate(1.5 - 2.0 * pixel_m / size_m);
}

// The share of a pixel, `width` across, covered by bands that fill the middle `duty` of each unit.
fn bands(x: f32, width: f32, duty: f32) -> f32 {
    let span = max(width, 1e-3);
    let ends = x - (1.0 - duty) / 2.0 + vec2f(-0.5, 0.5) * span;
    let covered = floor(ends) * duty + min(fract(ends), vec2f(duty));
    return saturate((covered.y - covered.x) / span);
}

// `uv` counts bays and storeys.
fn facade(wall: Paint, uv: vec2f, uv_per_pixel: vec2f, seed: f32) -> Paint {
    let duty = vec2f(0.42 + 0.42 * fract(seed * 0.173), 0.46 + 0.16 * fract(seed * 0.311));
    let glass = bands(uv.x, uv_per_pixel.x, duty.x) * bands(uv.y, uv_per_pixel.y, duty.y);
    let room = hash(floor(uv) + seed * vec2f(37.0, 11.0));
    let blurred = saturate(max(uv_per_pixel.x, uv_per_pixel.y) * 1.5 - 0.5);
    let lit = mix(step(0.84, room) * (room - 0.78) * 4.5, 0.1, blurred);
    let pane = vec3f(0.035, 0.05, 0.07) * mix(0.6 + room, 1.1, blurred);
    let glow = WINDOW_CD_PER_M2 * (lit * glass * frame.night * frame.exposure);
    return Paint(mix(wall.albedo, pane, glass), glass * GLASS_GLOSS, glow, 0.0);
}

fn painted(point: Point) -> Paint {
    let ground = point.relative.xz + frame.origin.xz;
    // Derivatives must be taken before any branch.
    let ground_per_pixel = fwidth(point.relative.xz);
    let pixel_m = max(ground_per_pixel.x, ground_per_pixel.y);
    let uv_per_pixel = fwidth(point.uv);

    var paint = Paint(point.albedo_gloss.rgb, point.albedo_gloss.a, point.glow_metal.rgb, point.glow_metal.a);
    let pattern = point.pattern_seed.x;
    if FACADES && pattern == FACADE {
        paint = facade(paint, point.uv, uv_per_pixel, f32(point.pattern_seed.y));
    }
    if MOTTLED && pattern >= PAVING && pattern <= WATER {
        let strength = select(0.09, 0.15, pattern == GRASS);
        let broad = mottle(ground * mat2x2f(0.8, 0.6, -0.6, 0.8), 11.0, pixel_m);
        paint.albedo *= 1.0 + strength * (broad + 0.7 * mottle(ground.yx, 1.3, pixel_m));
        if pattern == WATER {
            paint.gloss = 0.9;
        }
    }
    return paint;
}
