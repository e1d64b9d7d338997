// Depth of field. `viewport/src/lens.rs` describes the method and has the same layouts.
// A blur is a radius in pixels, and is negative in front of the focus plane.

// Where in an atlas some of the picture is kept, at some scale.
struct Slice {
    corner: vec2f,
    size: vec2f,
    // From a pixel of the target's view to a texel of the slice.
    offset: vec2f,
    texels_per_px: f32,
    // Every source is spread this far, in texels, if it is not zero.
    fixed_radius: f32,
    // It holds the pixels whose blur is above the first number and no more than the second.
    blurs: vec2f,
    padding: vec2f,
}

struct Layer {
    far: Slice,
    near: Slice,
    behind: Slice,
}

struct Job {
    blur_at_infinity: f32,
    largest_blur: f32,
    focus_m: f32,
    // Layers up to this are in the view's own atlas, and the rest are in the overview's.
    own_layers: u32,
    layer_count: u32,
    // `widest` reads a square of this side, whose corner is its texel times the step, less the margin.
    block_side: i32,
    block_step: i32,
    block_margin: i32,
    slice: Slice,
    layers: array<Layer, 12>,
}

@group(0) @binding(1) var<uniform> job: Job;

// A source's alpha holds its radius in these steps, plus half of its cover.
const RADIUS_STEPS: f32 = 32.0;
// Shrinking a slice and magnifying it again blur it as much as a disc of this squared radius does.
const RESAMPLING_BLUR: f32 = select(1.25, 1.9, SPLINES);

// How much of a pixel is taken from the layers. Their least blur is 2 px, and between half a pixel
// and that the mix has the variance of the true disc.
fn blurred_share(blur: f32) -> f32 {
    return saturate((blur * blur - 0.25) / 3.75);
}

// Takes the lit picture and its nearness, and gives each pixel's light and blur.
@fragment
fn measure(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    var nearness = textureLoad(second, texel, 0).r;
    if MULTISAMPLED {
        // A pixel on an outline has a mean of two depths. It goes with the thing in front.
        let around = vec4f(
            loaded(second, texel + vec2i(1, 0)).r, loaded(second, texel - vec2i(1, 0)).r,
            loaded(second, texel + vec2i(0, 1)).r, loaded(second, texel - vec2i(0, 1)).r,
        );
        let nearest = max(max(max(around.x, around.y), max(around.z, around.w)), nearness);
        let farthest = min(min(around.x, around.y), min(around.z, around.w));
        nearness = select(nearness, nearest, nearness > mix(farthest, nearest, 0.15));
    }
    let blur = job.blur_at_infinity * (1.0 - job.focus_m * nearness);
    return vec4f(textureLoad(first, texel, 0).rgb, clamp(blur, -job.largest_blur, job.largest_blur));
}

// Shrinks the measured pixels that belong to a slice into its sources.
@fragment
fn split(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let side = i32(1.0 / job.slice.texels_per_px);
    let start = vec2i(pixel.xy - job.slice.corner) * side;
    let is_behind = job.slice.fixed_radius > 0.0;
    var sum = vec4f(0.0);
    var blur_sum = 0.0;
    for (var y = 0; y < side; y += 2) {
        for (var x = 0; x < side; x += 2) {
            for (var corner = 0; corner < 4; corner++) {
                let source = loaded(first, start + vec2i(x + (corner & 1), y + (corner >> 1u)));
                let share = select(blurred_share(source.a), 1.0, is_behind);
                let weight = select(0.0, share, source.a > job.slice.blurs.x && source.a <= job.slice.blurs.y);
                sum += vec4f(source.rgb, 1.0) * weight;
                blur_sum += abs(source.a) * weight;
            }
        }
    }
    let blur = blur_sum / max(sum.a, 1e-6) * job.slice.texels_per_px;
    let radius = select(sqrt(max(blur * blur - RESAMPLING_BLUR, 0.25)), job.slice.fixed_radius, is_behind);
    sum /= f32(side * side);
    return vec4f(sum.rgb, select(0.0, round(radius * RADIUS_STEPS) + sum.a / 2.0, sum.a > 0.0));
}

// The largest radius in a block, so that `spread` looks no farther than it must.
@fragment
fn widest(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let start = vec2i(pixel.xy) * job.block_step - job.block_margin;
    var most = 0.0;
    for (var y = 0; y < job.block_side; y++) {
        for (var x = 0; x < job.block_side; x++) {
            most = max(most, loaded(first_exact, start + vec2i(x, y)).a);
        }
    }
    return vec4f(most);
}

// Sums every source whose disc covers this texel. None is skipped, so there is no grain.
@fragment
fn spread(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let center = vec2i(pixel.xy);
    let low = vec2i(job.slice.corner);
    let high = low + vec2i(job.slice.size) - 1;
    let reach = floor(textureLoad(second_exact, center / job.block_step, 0).a) / RADIUS_STEPS + 0.499;
    var sum = vec4f(0.0);
    var offset = vec2f(0.0, -floor(reach));
    var row_end = floor(sqrt(reach * reach - offset.y * offset.y));
    offset.x = -row_end;
    // One flat loop, since a software renderer runs each loop's body once more than it needs to.
    loop {
        let source = textureLoad(first_exact, clamp(center + vec2i(offset), low, high), 0);
        let radius = floor(source.a) / RADIUS_STEPS;
        // The constant makes the area that of the soft-edged disc on the grid of texels.
        let weight = saturate(radius + 0.5 - length(offset)) / (PI * radius * radius + 0.215);
        sum += vec4f(source.rgb, fract(source.a) * 2.0) * weight;
        offset.x += 1.0;
        if offset.x > row_end {
            offset.y += 1.0;
            row_end = floor(sqrt(max(reach * reach - offset.y * offset.y, 0.0)));
            offset.x = -row_end;
        }
        continuing {
            break if offset.y > reach;
        }
    }
    return min(sum, vec4f(LARGEST_HALF_FLOAT));
}

// Colours here are multiplied by their alpha.
struct Stack {
    far: vec4f,
    // The share of the texel that the far field has still to fill.
    room: f32,
    // Fills what room is left at the end. It favours the farthest layers, which are the hidden ones.
    spare: vec4f,
    near: vec4f,
    // What the near field hides, guessed from round it, and the sum of the weights that it was given.
    behind: vec4f,
    behind_weight: f32,
}

fn slice_at(atlas: texture_2d<f32>, slice: Slice, pixel: vec2f, splined: bool) -> vec4f {
    let place = slice.corner + slice.offset + pixel * slice.texels_per_px;
    let low = slice.corner + 0.5;
    let high = slice.corner + slice.size - 0.5;
    if splined {
        return spline_within(atlas, place, low, high);
    }
    return sampled(atlas, clamp(place, low, high));
}

// Layers come in order of blur, which is front to back in the far field and back to front in the near.
fn stacked(under: Stack, atlas: texture_2d<f32>, index: u32, pixel: vec2f) -> Stack {
    var stack = under;
    let far = slice_at(atlas, job.layers[index].far, pixel, SPLINES);
    let taken = min(far.a, stack.room);
    stack.far += far * (taken / max(far.a, 1e-9));
    stack.room -= taken;
    stack.spare += far * exp2(f32(index));

    var near = slice_at(atlas, job.layers[index].near, pixel, SPLINES);
    near /= max(near.a, 1.0);
    stack.near = near + stack.near * saturate((1.0 - near.a) / max(stack.near.a, 1e-9));
    stack.behind += slice_at(atlas, job.layers[index].behind, pixel, false) * near.a;
    stack.behind_weight += near.a;
    return stack;
}

fn unweighted(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-9);
}

struct Fields {
    // What shows through the near field where a pixel is not sharp.
    @location(0) back: vec4f,
    @location(1) near: vec4f,
}

// At half size. Takes the measured picture and the two atlases.
@fragment
fn merge(@builtin(position) texel: vec4f) -> Fields {
    var far_share = 0.0;
    var near_share = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let blur = loaded(first, vec2i(texel.xy) * 2 + vec2i(corner & 1, corner >> 1u)).a;
        far_share += blurred_share(max(blur, 0.0)) / 4.0;
        near_share += blurred_share(min(blur, 0.0)) / 4.0;
    }
    var stack: Stack;
    stack.room = far_share;
    for (var index = 0u; index < job.own_layers; index++) {
        stack = stacked(stack, second, index, texel.xy * 2.0);
    }
    if TILED {
        for (var index = job.own_layers; index < job.layer_count; index++) {
            stack = stacked(stack, third, index, texel.xy * 2.0);
        }
    }
    let far = stack.far.rgb + unweighted(stack.spare) * stack.room;
    // Deep inside the near field nothing behind it is in reach, and it fills its own gaps.
    let known = saturate(20.0 * stack.behind.a / max(stack.behind_weight, 1e-9));
    let hidden = mix(unweighted(stack.near), unweighted(stack.behind), known);
    return Fields(vec4f(far + hidden * near_share, far_share + near_share), stack.near);
}

// Takes the lit picture, the measured one and the two fields.
@fragment
fn combine(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let lit = textureLoad(first, vec2i(pixel.xy), 0);
    let blur = textureLoad(second, vec2i(pixel.xy), 0).a;
    let back = unweighted(sampled(third, pixel.xy / 2.0));
    let near = sampled(fourth, pixel.xy / 2.0);
    let through = saturate(1.0 - near.a);
    let own = 1.0 - blurred_share(blur);
    // A near pixel's blurred share is already part of the near field's cover.
    let sharp = select(own * through, min(own, through), blur < 0.0);
    let soft = near.rgb + back * (through - sharp);
    return vec4f(stored(soft + lit.rgb * sharp).rgb, squeezed(soft + edge_smoothed(lit) * sharp));
}
