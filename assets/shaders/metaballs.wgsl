// Finds where each pixel's ray meets metaballs, from a list of the balls that it passes
// (Szécsi and Illés, 2012). Lengths along a ray are in metres.

struct Job {
    threshold: f32,
    reach: f32,
    // The eye is inside the surface, so a ray looks for the way out.
    is_inside: u32,
    // For the view of depth complexity, in place of the normal.
    counts: u32,
}

@group(0) @binding(3) var<uniform> job: Job;
// Each centre, relative to the frame's origin, and the radius of its sphere of influence.
@group(0) @binding(4) var<storage, read> balls: array<vec4f>;

const NOWHERE: f32 = 1e30;
// A ray that passes more balls than can be held takes them in this many rounds at most.
const MOST_ROUNDS: u32 = 8u;
const REFINING_STEPS: u32 = 12u;
const HALVINGS: u32 = 8u;

struct Quad {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) ball: vec4f,
    @location(1) @interpolate(flat, either) index: u32,
}

// The slope of a tangent from the eye to a circle, at its side of -1 or 1, kept just past the picture's edge.
fn tangent_slope(center: vec2f, radius: f32, side: f32, edge: f32) -> f32 {
    let along = dot(center, center) - radius * radius;
    let way = center * sqrt(max(along, 0.0)) + vec2f(center.y, -center.x) * (radius * side);
    let slope = select(sign(way.x) * NOWHERE, way.x / way.y, way.y > 0.0);
    return clamp(select(side * NOWHERE, slope, along > 0.0), -1.1 * edge, 1.1 * edge);
}

@vertex
fn ball_vertex(@location(0) ball: vec4f, @builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Quad {
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let right = normalize(frame.right);
    let up = normalize(frame.up);
    let depth_m = dot(ball.xyz, frame.forward);
    var point = ball.xyz + (right * side.x + up * side.y) * ball.w;
    if frame.plan == 0.0 {
        point = frame.forward
            + right * tangent_slope(vec2f(dot(ball.xyz, right), depth_m), ball.w, side.x, length(frame.right))
            + up * tangent_slope(vec2f(dot(ball.xyz, up), depth_m), ball.w, side.y, length(frame.up));
    }
    let clip = frame.clip_from_relative * vec4f(point, 1.0);
    return Quad(vec4f(clip.xy, 0.5 * clip.w, clip.w), ball, index);
}

// A node has where the ray passes closest, and how far before and after that it enters and leaves.
// Nothing shows behind the part of a ball that is solid on its own, so what enters later is left out.
@fragment
fn list_ball(quad: Quad) {
    let ray = ray_through(quad.clip.xy);
    let closest = dot(quad.ball.xyz - ray.origin, ray.direction);
    let miss = ray.origin + ray.direction * closest - quad.ball.xyz;
    let half = sqrt(max(quad.ball.w * quad.ball.w - dot(miss, miss), 0.0));
    let limit = head_index(quad.clip.xy) + 1u;
    if half < 1e-3 * quad.ball.w || closest + half <= 0.0 || is_beyond(closest - half, atomicLoad(&heads[limit])) {
        return;
    }
    append(quad.clip.xy, 0u, vec3u(quad.index, bitcast<u32>(closest), bitcast<u32>(half)));
    let core = quad.ball.w / job.reach;
    let solid = core * core - dot(miss, miss);
    if job.is_inside == 0u && solid > 0.0 && closest > sqrt(solid) {
        atomicMax(&heads[limit], ~bitcast<u32>(closest - sqrt(solid)));
    }
}

// A limit is stored with its bits flipped, so that zero is none.
fn is_beyond(along: f32, limit: u32) -> bool {
    return ~bitcast<u32>(max(along, 0.0)) < limit;
}

// Holds the first balls that reach past a point. Returns how far the ray meets no others.
fn hold_balls(head: u32, limit: u32, start: f32) -> f32 {
    held_count = 0u;
    var horizon = NOWHERE;
    var first_exit = NOWHERE;
    var index = head;
    for (var step = 0u; step < LONGEST_WALK && index > 0u; step++) {
        let node = nodes[index];
        index = node.x >> 4u;
        let span = bitcast<vec2f>(node.zw);
        if span.x + span.y > start && !is_beyond(span.x - span.y, limit) {
            let radius = balls[node.y].w;
            let dropped = hold(vec4u(bitcast<u32>(max(span.x - span.y, 1e-6)), bitcast<u32>(1.0 / (radius * radius)), node.zw));
            horizon = select(horizon, min(horizon, bitcast<f32>(dropped.x)), dropped.x > 0u);
            first_exit = min(first_exit, span.x + span.y);
        }
    }
    // Where too many overlap at one point, the last to be entered are done without.
    return select(first_exit, horizon, horizon > start + 1e-5);
}

fn cubic_at(terms: vec4f, x: f32) -> f32 {
    return terms.x + x * (terms.y + x * (terms.z + x * terms.w));
}

// Just before a cubic first reaches the threshold, within a length.
fn cubic_crossing(terms: vec4f, length: f32) -> f32 {
    let root = sqrt(max(terms.z * terms.z - 3.0 * terms.y * terms.w, 0.0)) - terms.z;
    let top = select(0.0, clamp(terms.y / root, 0.0, length), root != 0.0);
    var bracket = vec2f(0.0, select(length, top, cubic_at(terms, top) >= job.threshold));
    if terms.x >= job.threshold {
        return 0.0;
    } else if cubic_at(terms, bracket.y) < job.threshold {
        return NOWHERE;
    }
    for (var step = 0u; step < HALVINGS / 2u; step++) {
        let middle = (bracket.x + bracket.y) / 2.0;
        bracket = select(vec2f(middle, bracket.y), vec2f(bracket.x, middle), cubic_at(terms, middle) >= job.threshold);
    }
    return bracket.x;
}

fn is_across(low: vec4f, high: vec4f, x: f32) -> bool {
    return (cubic_at(low, x) + x * x * x * x * cubic_at(high, x) >= job.threshold) == (job.is_inside == 0u);
}

// On a segment the true field is of degree six. Returns its first crossing between two offsets from the start.
fn true_crossing(start: f32, first: f32, last: f32) -> f32 {
    var low = vec4f(0.0);
    var high = vec4f(0.0);
    for (var rank = held_count; rank > 0u; rank--) {
        let ball = bitcast<vec4f>(held_at(rank - 1u));
        if ball.z - ball.w > start {
            break;
        }
        let past = start - ball.z;
        let c = select(0.0, -ball.y, ball.z + ball.w > start);
        let a = c * (past - ball.w) * (past + ball.w);
        let b = 2.0 * c * past;
        low += vec4f(a * a * a, 3.0 * a * a * b, 3.0 * a * (a * c + b * b), b * (b * b + 6.0 * a * c));
        high += vec4f(3.0 * c * (a * c + b * b), 3.0 * b * c * c, c * c * c, 0.0);
    }
    let stride = (last - first) / f32(REFINING_STEPS);
    var step = 1u;
    while step <= REFINING_STEPS && !is_across(low, high, first + stride * f32(step)) {
        step++;
    }
    if step > REFINING_STEPS {
        return NOWHERE;
    }
    var bracket = first + stride * vec2f(f32(step - 1u), f32(step));
    for (var halving = 0u; halving < HALVINGS; halving++) {
        let middle = (bracket.x + bracket.y) / 2.0;
        bracket = select(vec2f(middle, bracket.y), vec2f(bracket.x, middle), is_across(low, high, middle));
    }
    return start + (bracket.x + bracket.y) / 2.0;
}

// Entries, closest points and exits cut the ray into segments. On each, a ball's field is taken to
// be a smooth step to or from its peak, which is a cubic and is never less than the true one.
fn first_crossing(beginning: f32, horizon: f32) -> f32 {
    var start = beginning;
    for (var segment = 0u; segment <= 3u * MOST_HELD && start < horizon; segment++) {
        var end = horizon;
        var terms = vec4f(0.0);
        for (var rank = held_count; rank > 0u; rank--) {
            let ball = bitcast<vec4f>(held_at(rank - 1u));
            if ball.z - ball.w > start {
                end = min(end, ball.z - ball.w);
                break;
            } else if ball.z + ball.w > start {
                let rises = ball.z > start;
                end = min(end, select(ball.z + ball.w, ball.z, rises));
                let k = select(-1.0, 1.0, rises) / ball.w;
                let w = 1.0 - abs(start - ball.z) / ball.w;
                let peak = ball.w * ball.w * ball.y;
                terms += peak * peak * peak * vec4f(w * w * (3.0 - 2.0 * w), 6.0 * k * w * (1.0 - w), k * k * (3.0 - 6.0 * w), -2.0 * k * k * k);
            }
        }
        let first = select(cubic_crossing(terms, min(end - start, 1e6)), 0.0, job.is_inside > 0u);
        if first < NOWHERE {
            let crossing = true_crossing(start, first, end - start);
            if crossing < NOWHERE {
                return crossing;
            }
        }
        start = end;
    }
    return NOWHERE;
}

// The normal, as long as the pixel is far inside the outline, up to 1; and the length of the ray, or zero.
@fragment
fn cast_ray(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let head = atomicLoad(&heads[head_index(pixel.xy)]);
    if head == 0u {
        return vec4f(0.0);
    }
    let limit = atomicLoad(&heads[head_index(pixel.xy) + 1u]);
    var along = NOWHERE;
    var start = 0.0;
    for (var round = 0u; round < MOST_ROUNDS && along == NOWHERE && start < NOWHERE; round++) {
        let horizon = hold_balls(head, limit, start);
        along = first_crossing(start, horizon);
        start = horizon;
    }
    // The surface is no farther than the limit.
    along = select(along, min(along, bitcast<f32>(~limit)), limit > 0u);
    if along == NOWHERE {
        return vec4f(0.0);
    }

    let ray = ray_through(pixel.xy);
    let point = ray.origin + ray.direction * along;
    var outward = vec3f(0.0);
    var radii = vec2f(0.0, 1e-12);
    var count = 0.0;
    var index = head;
    for (var step = 0u; step < LONGEST_WALK && index > 0u; step++) {
        let node = nodes[index];
        index = node.x >> 4u;
        let ball = balls[node.y];
        let offset = (point - ball.xyz) / ball.w;
        let inside = max(1.0 - dot(offset, offset), 0.0);
        outward += offset * (inside * inside / ball.w);
        radii += vec2f(ball.w, 1.0) * (inside * inside);
        count += f32(!is_beyond(bitcast<f32>(node.z) - bitcast<f32>(node.w), limit));
    }
    let normal = select(-ray.direction, normalize(outward) * select(1.0, -1.0, job.is_inside > 0u), dot(outward, outward) > 0.0);
    let facing = dot(normal, ray.direction);
    let pixel_m = 2.0 * length(frame.up) * frame.picture_px_per_px / frame.picture_size.y * select(along, frame.plan_distance_m, frame.plan > 0.0);
    let inset_px = radii.x / radii.y / job.reach * facing * facing / 2.0 / pixel_m;
    return vec4f(select(normal * clamp(inset_px, 0.01, 1.0), vec3f(count, 0.0, 0.0), job.counts > 0u), max(along, 1e-4));
}
