// From a mesh's vertices to points on its surface.

// Each layer below the top is moved away by this share of its distance: far more than depth's
// rounding, and it moves nothing on screen.
const LAYER_STEP: f32 = 1.5e-4;
const LAYER_COUNT: f32 = 28.0;
// GL stores depth from -1 to 1, where steps smaller than this are lost however far away they are.
const COARSE_DEPTH_STEP: f32 = 9e-8;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) tangent: vec4f,
    @location(3) srgb: vec4f,
    @location(4) finish: vec4u,
    @location(5) uv: vec2f,
    @location(6) row_x: vec4f,
    @location(7) row_y: vec4f,
    @location(8) row_z: vec4f,
    @location(9) tint_gloss: vec4f,
    @location(10) glow_metal: vec4f,
    @location(11) stripes: vec4f,
}

// Without a material.
struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat, either) albedo_gloss: vec4f,
    @location(4) @interpolate(flat, either) glow_metal: vec4f,
    @location(5) @interpolate(flat, either) stripes: vec4f,
    @location(6) @interpolate(flat, either) pattern_seed: vec2u,
}

struct MaterialPoint {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) tangent: vec4f,
    @location(5) model_position: vec3f,
    // The instance's cell of a mask, its delay, and its share of a flipbook's stagger.
    @location(6) @interpolate(flat, either) look: vec3f,
}

fn relative_position(corner: Corner) -> vec3f {
    let moved = vec3f(corner.row_x.w, corner.row_y.w, corner.row_z.w) - frame.origin;
    return corner.position * mat3x3f(corner.row_x.xyz, corner.row_y.xyz, corner.row_z.xyz) + moved;
}

fn layered_clip(corner: Corner) -> vec4f {
    var clip = frame.clip_from_relative * vec4f(relative_position(corner), 1.0);
    let steps = select(0.0, LAYER_COUNT - f32(corner.finish.y), corner.finish.y > 0u);
    clip.z -= steps * (LAYER_STEP * clip.z + select(0.0, COARSE_DEPTH_STEP, COARSE_DEPTH) * clip.w);
    return clip;
}

fn handedness(corner: Corner) -> f32 {
    return select(1.0, -1.0, dot(corner.row_x.xyz, cross(corner.row_y.xyz, corner.row_z.xyz)) < 0.0);
}

// Cofactors keep normals upright under uneven scale.
fn world_normal(corner: Corner) -> vec3f {
    let x = corner.row_x.xyz;
    let y = corner.row_y.xyz;
    let z = corner.row_z.xyz;
    return normalize(corner.normal.xyz * mat3x3f(cross(y, z), cross(z, x), cross(x, y))) * handedness(corner);
}

@vertex
fn shadow_vertex(corner: Corner) -> @builtin(position) vec4f {
    return frame.clip_from_relative * vec4f(relative_position(corner), 1.0);
}

@vertex
fn wire_vertex(corner: Corner) -> @builtin(position) vec4f {
    return layered_clip(corner);
}

// Exposed. A bulb has stripes of a negative width.
fn glow_of(corner: Corner) -> vec3f {
    let glow = corner.glow_metal.rgb * f32(corner.finish.z) * frame.exposure;
    let is_dimmed = corner.stripes.z < 0.0 && brightest(glow) > frame.brightest_bulb;
    return select(glow, glow * (frame.brightest_bulb / brightest(glow)), is_dimmed);
}

@vertex
fn paint_vertex(corner: Corner) -> Point {
    let is_pane = corner.finish.x == PANE;
    let glow = select(glow_of(corner), corner.glow_metal.rgb * (frame.night * frame.exposure), is_pane);
    return Point(
        layered_clip(corner),
        relative_position(corner),
        world_normal(corner),
        corner.uv,
        vec4f(linear_from_srgb(corner.srgb.rgb), 1.0) * select(corner.tint_gloss, vec4f(1.0, 1.0, 1.0, GLASS_GLOSS), is_pane),
        vec4f(glow, corner.glow_metal.a),
        corner.stripes,
        corner.finish.xw,
    );
}

// Turned about the instance's own upright, so that its +Z faces the eye.
fn facing_the_eye(given: Corner) -> Corner {
    let axes = transpose(mat3x3f(given.row_x.xyz, given.row_y.xyz, given.row_z.xyz));
    let place = vec3f(given.row_x.w, given.row_y.w, given.row_z.w);
    let right = unit_or_zero(cross(axes[1], select(frame.origin - place, -frame.forward, frame.plan > 0.0)));
    let out = cross(right, unit_or_zero(axes[1]));
    let rows = transpose(mat3x3f(right * (length(axes[0]) * handedness(given)), axes[1], out * length(axes[2])));
    var corner = given;
    corner.row_x = vec4f(rows[0], place.x);
    corner.row_y = vec4f(rows[1], place.y);
    corner.row_z = vec4f(rows[2], place.z);
    return corner;
}

@vertex
fn material_vertex(given: Corner) -> MaterialPoint {
    var corner = given;
    if BILLBOARD {
        corner = facing_the_eye(given);
    }
    let tangent = corner.tangent.xyz * mat3x3f(corner.row_x.xyz, corner.row_y.xyz, corner.row_z.xyz);
    return MaterialPoint(
        layered_clip(corner),
        relative_position(corner),
        world_normal(corner),
        select(corner.uv, corner.uv * corner.stripes.xy + corner.stripes.zw, corner.stripes.x > 0.0),
        vec4f(linear_from_srgb(corner.srgb.rgb) * corner.tint_gloss.rgb, corner.srgb.a),
        vec4f(tangent, corner.tangent.w * handedness(corner)),
        corner.position,
        corner.glow_metal.xyz,
    );
}
