// Sorts each pixel's transparent layers, and blends them over the solids from back to front.

@group(0) @binding(3) var solid_light: texture_2d<f32>;
@group(0) @binding(4) var solid_nearness: texture_2d<f32>;
@group(0) @binding(5) var solid_samples: Samples;

struct Stack {
    light: vec3f,
    // The share of the solid that shows.
    clearness: f32,
    // The layers' nearness, each times the square of the brightness that it gives, and the sum of those.
    nearness: vec2f,
}

struct Composite {
    @location(0) light: vec4f,
    @location(1) nearness: f32,
}

fn layer_of(item: vec4u) -> vec4f {
    return vec4f(unpack2x16float(item.y), unpack2x16float(item.z));
}

// At one of the pixel's samples. It also gathers the samples that every layer covers.
fn stack_at(head: u32, sample: u32, shared_samples: ptr<function, u32>) -> Stack {
    held_count = 0u;
    var deep = vec4f(0.0);
    var clearness = 1.0;
    var index = head;
    for (var step = 0u; step < LONGEST_WALK && index > 0u; step++) {
        let node = nodes[index];
        index = node.x >> 4u;
        *shared_samples &= node.x;
        if (node.x & sample) > 0u {
            let dropped = layer_of(hold(vec4u(node.yzw, 0u)));
            deep += dropped;
            clearness *= 1.0 - dropped.a;
        }
    }
    // Those behind the nearest are one layer of their mean colour (Bavoil and Myers, 2008).
    var stack = Stack(deep.rgb * select(1.0, (1.0 - clearness) / deep.a, deep.a > 1e-3), clearness, vec2f(0.0));
    for (var rank = 0u; rank < held_count; rank++) {
        let item = held_at(rank);
        let layer = layer_of(item);
        let clear = 1.0 - layer.a;
        let weight = brightest(layer.rgb) * brightest(layer.rgb);
        stack = Stack(
            stack.light * clear + layer.rgb,
            stack.clearness * clear,
            stack.nearness * (clear * clear) + weight * vec2f(1.0 / bitcast<f32>(item.x), 1.0),
        );
    }
    return stack;
}

@fragment
fn composite(@builtin(position) pixel: vec4f) -> Composite {
    let solid = textureLoad(solid_light, vec2u(pixel.xy), 0);
    let behind = textureLoad(solid_nearness, vec2u(pixel.xy), 0).x;
    let head = atomicLoad(&heads[head_index(pixel.xy)]);
    if head == 0u {
        return Composite(solid, behind);
    }
    var sum = vec4f(0.0);
    var nearness = vec2f(0.0);
    var shared_samples = 15u;
    var count = 0u;
    // Only a pixel on an edge needs each of its samples stacked.
    while count == 0u || (count < 4u && shared_samples != 15u) {
        let stack = stack_at(head, 1u << count, &shared_samples);
        let under = select(textureLoad(solid_samples, vec2u(pixel.xy), i32(count)), solid, shared_samples == 15u);
        sum += vec4f(stack.light + stack.clearness * under.rgb, squeezed(stack.light + stack.clearness * edge_smoothed(under)));
        let shown = stack.clearness * (brightest(under.rgb) + 1e-3);
        nearness += stack.nearness + shown * shown * vec2f(behind, 1.0);
        count++;
    }
    sum /= f32(count);
    // A pixel has one depth for the lens, which is that of whatever gives it most light.
    return Composite(vec4f(stored(sum.rgb).rgb, sum.a), select(behind, nearness.x / nearness.y, nearness.y > 0.0));
}
