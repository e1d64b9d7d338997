// The light grid's rays, one to a thread, with no ray queries. The structs are those of
// `core/bake`, whose CPU path this follows. GROUPS_PER_ROW is declared before this text.

struct Node {
    // The least X, Y and Z of eight children, then the greatest.
    corners: array<array<vec4f, 2>, 6>,
    children: array<u32, 8>,
}

struct Leaf {
    // X, Y and Z of eight triangles' corner, first edge and second edge; then their delays.
    parts: array<array<vec4f, 2>, 10>,
    numbers: array<u32, 8>,
}

struct Chart {
    axes: mat2x4f,
    last: vec2f,
    columns: u32,
    first_cell: u32,
}

struct Cut {
    plane: vec4f,
    entries: vec4u,
}

struct Bundle {
    offsets: array<array<f32, 64>, 3>,
    center: vec3f,
    half_size: vec3f,
}

struct Sweep {
    way: vec3f,
    bundle: u32,
    sky: u32,
}

// Red, green and blue for each of four presets.
alias Colors = mat3x4f;

@group(0) @binding(0) var<storage> nodes: array<Node>;
@group(0) @binding(1) var<storage> leaves: array<Leaf>;
@group(0) @binding(2) var<storage> charts: array<Chart>;
@group(0) @binding(3) var<storage> cells: array<u32>;
@group(0) @binding(4) var<storage> cuts: array<Cut>;
@group(0) @binding(5) var<storage> bundles: array<Bundle>;
@group(0) @binding(6) var<storage> sweeps: array<Sweep>;
@group(0) @binding(7) var<storage, read_write> seen: array<u32>;
@group(0) @binding(8) var<storage> light: array<Colors>;
@group(0) @binding(9) var<storage> weights: array<vec4f>;
@group(0) @binding(10) var<storage> octants: array<vec2u, 8>;
@group(0) @binding(11) var<storage, read_write> sums: array<array<Colors, 3>>;

// Of a child that is a leaf, and of a cell that is cut.
const MARKED: u32 = 0x80000000u;
const MISS: u32 = 0xFFFFFFFFu;
const OVERLAP: f32 = 2e-5;

struct Hit {
    distance_m: f32,
    side: u32,
}

// Four vectors, one axis to a column.
alias Vectors = mat3x4f;

fn crossed(a: Vectors, b: Vectors) -> Vectors {
    return Vectors(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
}

fn dotted(a: Vectors, b: Vectors) -> vec4f {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

fn spread(vector: vec3f) -> Vectors {
    return Vectors(vec4f(vector.x), vec4f(vector.y), vec4f(vector.z));
}

fn leaf_part(leaf: u32, first: u32, half: u32) -> Vectors {
    return Vectors(leaves[leaf].parts[first][half], leaves[leaf].parts[first + 1u][half], leaves[leaf].parts[first + 2u][half]);
}

fn meet_four(leaf: u32, half: u32, origin: vec3f, way: vec3f, nearest: Hit) -> Hit {
    let first = leaf_part(leaf, 3u, half);
    let second = leaf_part(leaf, 6u, half);
    let from_corner = spread(origin) - leaf_part(leaf, 0u, half);
    let across = crossed(spread(way), second);
    let facing = dotted(first, across);
    let is_face = abs(facing) > vec4f(1e-20);
    let scale = 1.0 / select(vec4f(1.0), facing, is_face);
    let u = dotted(across, from_corner) * scale;
    let v = dotted(crossed(first, spread(way)), from_corner) * scale;
    let delay_m = select(vec4f(0.0), leaves[leaf].parts[9][half], facing > vec4f(0.0));
    let own_m = dotted(crossed(first, second), from_corner) * scale + delay_m;
    let is_met = is_face & (min(min(min(u, v), 1.0 - u - v) + OVERLAP, own_m) > vec4f(0.0));
    let distances_m = select(vec4f(1e30), own_m, is_met);
    let least_m = min(min(distances_m.x, distances_m.y), min(distances_m.z, distances_m.w));
    if least_m >= nearest.distance_m {
        return nearest;
    }
    let is_least = distances_m == vec4f(least_m);
    let lane = select(select(select(3u, 2u, is_least.z), 1u, is_least.y), 0u, is_least.x);
    return Hit(least_m, 2u * leaves[leaf].numbers[4u * half + lane] + u32(facing[lane] < 0.0));
}

// A bit for each of four children that the ray enters.
fn enter_four(node: u32, half: u32, origin: vec3f, per_way: vec3f, reach_m: f32) -> u32 {
    let first = select(vec3u(0u, 1u, 2u), vec3u(3u, 4u, 5u), per_way < vec3f(0.0));
    let last = vec3u(3u, 5u, 7u) - first;
    let near = max(
        max((nodes[node].corners[first.x][half] - origin.x) * per_way.x, (nodes[node].corners[first.y][half] - origin.y) * per_way.y),
        max((nodes[node].corners[first.z][half] - origin.z) * per_way.z, vec4f(0.0)),
    );
    let far = min(
        min((nodes[node].corners[last.x][half] - origin.x) * per_way.x, (nodes[node].corners[last.y][half] - origin.y) * per_way.y),
        min((nodes[node].corners[last.z][half] - origin.z) * per_way.z, vec4f(reach_m)),
    );
    return dot(vec4u(near <= far), vec4u(1u, 2u, 4u, 8u));
}

// Each entry of the stack is a node's number, and in its low byte the children that are left to visit.
fn first_hit(origin: vec3f, way: vec3f) -> Hit {
    let per_way = select(vec3f(1.0), vec3f(-1.0), way < vec3f(0.0)) / max(abs(way), vec3f(1e-7));
    var nearest = Hit(1e7, MISS);
    var stack: array<u32, 20>;
    var height = 0u;
    var child = 0u;
    var open = 0u;
    loop {
        if child >= MARKED {
            nearest = meet_four(child - MARKED, 1u, origin, way, meet_four(child - MARKED, 0u, origin, way, nearest));
        } else {
            let entered = enter_four(child, 0u, origin, per_way, nearest.distance_m)
                | (enter_four(child, 1u, origin, per_way, nearest.distance_m) << 4u);
            if entered != 0u {
                stack[height] = open;
                height += u32((open & 0xFFu) != 0u);
                open = (child << 8u) | entered;
            }
        }
        if (open & 0xFFu) == 0u {
            if height == 0u {
                break;
            }
            height -= 1u;
            open = stack[height];
        }
        child = nodes[open >> 8u].children[firstTrailingBit(open)];
        open &= open - 1u;
    }
    return nearest;
}

fn patch_at(side: u32, point: vec4f) -> u32 {
    let chart = charts[side];
    let cell = vec2u(clamp(floor(point * chart.axes), vec2f(0.0), chart.last));
    var entry = cells[chart.first_cell + cell.y * chart.columns + cell.x];
    while entry >= MARKED {
        let cut = cuts[entry - MARKED];
        entry = select(cut.entries.x, cut.entries.y, dot(cut.plane, point) >= 0.0);
    }
    return entry;
}

// A workgroup is one sweep.
@compute @workgroup_size(64)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) ray: u32) {
    let number = group.y * GROUPS_PER_ROW + group.x;
    if number >= arrayLength(&sweeps) {
        return;
    }
    let sweep = sweeps[number];
    let offsets = &bundles[sweep.bundle].offsets;
    let origin = bundles[sweep.bundle].center + vec3f((*offsets)[0][ray], (*offsets)[1][ray], (*offsets)[2][ray]);
    let hit = first_hit(origin, sweep.way);
    var met = sweep.sky;
    if hit.side != MISS {
        met = patch_at(hit.side, vec4f(origin + sweep.way * hit.distance_m, 1.0));
    }
    seen[64u * number + ray] = met;
}

// A workgroup is one octant of one bundle, whose sweeps along every direction have been traced.
@compute @workgroup_size(64)
fn shade(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) ray: u32) {
    let number = group.y * GROUPS_PER_ROW + group.x;
    let bundle = number / 8u;
    let slot = (64u * bundle + ray) * 8u + number % 8u;
    if slot >= arrayLength(&sums) {
        return;
    }
    let span = octants[number % 8u];
    var own = array<Colors, 3>();
    for (var index = span.x; index < span.y; index++) {
        let arriving = light[seen[64u * (bundle * arrayLength(&weights) + index) + ray]];
        own[0] += arriving * weights[index].x;
        own[1] += arriving * weights[index].y;
        own[2] += arriving * weights[index].z;
    }
    sums[slot] = own;
}
