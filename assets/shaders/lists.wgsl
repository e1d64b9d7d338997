// A linked list for each pixel, from one pool of nodes. `viewport/src/lists.rs` clears and sizes them.

// The count of nodes asked for, and then for each pixel its head and a number that a pass may use.
@group(0) @binding(1) var<storage, read_write> heads: array<atomic<u32>>;
// The first number has the next node above four bits of the pass's own. Zero is no node.
@group(0) @binding(2) var<storage, read_write> nodes: array<vec4u>;

const LONGEST_WALK: u32 = 2048u;
const MOST_HELD: u32 = 32u;

fn head_index(pixel: vec2f) -> u32 {
    return 1u + 2u * (u32(pixel.y) * frame.size.x + u32(pixel.x));
}

// One that does not fit is only counted, and the pass is then run again.
fn append(pixel: vec2f, bits: u32, contents: vec3u) {
    let node = atomicAdd(&heads[0], 1u) + 1u;
    if node < arrayLength(&nodes) {
        nodes[node] = vec4u((atomicExchange(&heads[head_index(pixel)], node) << 4u) | bits, contents);
    }
}

// The nearest items so far, by their first number, as a ring with the farthest first. Lists tend
// to run from far to near, so that an item seldom moves.
var<private> held: array<vec4u, MOST_HELD>;
var<private> held_start: u32;
var<private> held_count: u32;

fn held_at(rank: u32) -> vec4u {
    return held[(held_start + rank) % MOST_HELD];
}

// A tie is settled by the contents, so that the order of drawing never matters.
fn is_farther(a: vec4u, b: vec4u) -> bool {
    return a.x > b.x || (a.x == b.x && (a.y > b.y || (a.y == b.y && a.z > b.z)));
}

// Returns the item that there is then no room for, or zeros.
fn hold(item: vec4u) -> vec4u {
    var dropped = vec4u(0u);
    if held_count == MOST_HELD {
        dropped = held_at(0u);
        if is_farther(item, dropped) {
            return item;
        }
        held_start++;
        held_count--;
    }
    var rank = held_count;
    for (; rank > 0u; rank--) {
        let other = held_at(rank - 1u);
        if !is_farther(item, other) {
            break;
        }
        held[(held_start + rank) % MOST_HELD] = other;
    }
    held[(held_start + rank) % MOST_HELD] = item;
    held_count++;
    return dropped;
}
