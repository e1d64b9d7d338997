// Depth of field. `viewport/src/lens.rs` describes the method. It and `lens_layers.rs` have the same layouts.
// A blur is a radius in pixels, and is negative in front of the focus plane.

// Where in an atlas some of the picture is kept, at some scale.
struct Slice {
    corner: vec2f,
    size: vec2f,
    // From a pixel of the target's view to a texel of the slice.
    offset: vec2f,
    texels_per_px: f32,
    // In texels, and typical of its blurs.
    radius: f32,
    // It holds the pixels whose blur is above the first number and no more than the second.
    blurs: vec2f,
    field: u32,
    padding: u32,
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

// The numbers of `Field`.
const FAR: u32 = 0u;
const BEHIND: u32 = 2u;

const FINEST_TEXEL_PX: f32 = select(2.0, 4.0, ROUGH);
// A texel's blur is that of its brightest pixels, whose discs are the ones that show.
const EMPHASIS: vec4f = vec4f(1.0, 1.0, 1.0, 0.1);
// Shrinking a slice and magnifying it again blur it as much as a disc of this squared radius does.
const RESAMPLING_BLUR: f32 = select(1.25, 1.9, SPLINES);

// How much of a pixel is taken from the layers. They cannot blur by less than a texel, and between
// half a pixel and that the mix has the variance of the true disc.
fn blurred_share(blur: f32) -> f32 {
    return saturate((blur * blur - 0.25) / (FINEST_TEXEL_PX * FINEST_TEXEL_PX - 0.25));
}

fn nearness_row(texel: vec2i) -> vec3f {
    return vec3f(loaded(second, texel - vec2i(1, 0)).r, loaded(second, texel).r, loaded(second, texel + vec2i(1, 0)).r);
}

// Takes the lit picture and its nearness, and gives each pixel's light and blur.
@fragment
fn measure(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let row = nearness_row(texel);
    var nearness = row.y;
    if MULTISAMPLED {
        // A pixel on an outline has a mean of two depths. It goes with the thing in front.
        let above = nearness_row(texel - vec2i(0, 1));
        let below = nearness_row(texel + vec2i(0, 1));
        let nearest = brightest(max(row, max(above, below)));
        let farthest = -brightest(-min(row, min(above, below)));
        nearness = select(nearness, nearest, nearness > mix(farthest, nearest, 0.15));
    }
    let blur = job.blur_at_infinity * (1.0 - job.focus_m * nearness);
    return vec4f(textureLoad(first, texel, 0).rgb, clamp(blur, -job.largest_blur, job.largest_blur));
}

// One texel of a slice, before it is spread.
struct Source {
    // Multiplied by its alpha, which is the share of the texel that belongs to the slice.
    color: vec4f,
    radius: f32,
    // The share that is taken by things in front of the slice.
    hidden: f32,
}

// The radius, the hidden share and the alpha have 10, 6 and 16 bits of one number, so that a source
// is one fetch. The radius is the most significant.
const STEPS: vec3f = vec3f(32.0, 63.0, 65535.0);

fn packed(source: Source) -> vec4u {
    let steps = vec3u(vec3f(source.radius, source.hidden, source.color.a) * STEPS + vec3f(0.5, 0.5, 0.99));
    return vec4u(bitcast<vec3u>(source.color.rgb), (steps.x << 22u) | (steps.y << 16u) | min(steps.z, 65535u));
}

fn unpacked(texel: vec4u) -> Source {
    let rest = vec3f(vec3i(vec3u(texel.a >> 22u, (texel.a >> 16u) & 63u, texel.a & 65535u))) * (1.0 / STEPS);
    return Source(vec4f(bitcast<vec3f>(texel.rgb), rest.z), rest.x, rest.y);
}

fn with_pixel(sum: Source, pixel: vec2i) -> Source {
    let own = loaded(first, pixel);
    let share = select(blurred_share(own.a), 1.0, job.slice.field == BEHIND);
    let weight = select(0.0, share, own.a > job.slice.blurs.x && own.a <= job.slice.blurs.y);
    let hides = select(0.0, 1.0 - weight, own.a <= job.slice.blurs.y);
    let color = vec4f(own.rgb, 1.0) * weight;
    return Source(sum.color + color, sum.radius + abs(own.a) * dot(color, EMPHASIS), sum.hidden + hides);
}

// Shrinks the measured pixels that belong to a slice into its sources.
@fragment
fn split(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let side = i32(1.0 / job.slice.texels_per_px);
    let start = vec2i(pixel.xy - job.slice.corner) * side;
    var sum: Source;
    var offset = vec2i(0);
    // Loops here test at their end, since a software renderer runs a whole body to find that it is done.
    loop {
        let corner = start + offset;
        sum = with_pixel(with_pixel(sum, corner), corner + vec2i(1, 0));
        sum = with_pixel(with_pixel(sum, corner + vec2i(0, 1)), corner + 1);
        continuing {
            offset = select(offset + vec2i(2, 0), vec2i(0, offset.y + 2), offset.x + 2 == side);
            break if offset.y == side;
        }
    }
    let blur = sum.radius / max(dot(sum.color, EMPHASIS), 1e-12) * job.slice.texels_per_px;
    let radius = select(sqrt(max(blur * blur - RESAMPLING_BLUR, 0.25)), job.slice.radius, job.slice.field == BEHIND);
    let count = f32(side * side);
    let hidden = select(0.0, sum.hidden / count, job.slice.field == FAR);
    return packed(Source(sum.color / count, select(0.0, radius, sum.color.a > 0.0), hidden));
}

// The largest radius in a block, so that `spread` looks no farther than it must.
@fragment
fn widest(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let start = vec2i(pixel.xy) * job.block_step - job.block_margin;
    let last = vec2i(textureDimensions(first_packed)) - 1;
    var most = 0u;
    var offset = vec2i(0);
    loop {
        most = max(most, textureLoad(first_packed, clamp(start + offset, vec2i(0), last), 0).a);
        continuing {
            offset = select(offset + vec2i(1, 0), vec2i(0, offset.y + 1), offset.x + 1 == job.block_side);
            break if offset.y == job.block_side;
        }
    }
    return vec4u(most);
}

// A disc with a soft edge, whose weights on the grid of texels sum to 1 within about 2%.
fn disc(radius: f32, distance: f32) -> f32 {
    return saturate(radius + 0.5 - distance) / (PI * radius * radius + 0.215);
}

// Sums every source whose disc covers this texel. None is skipped, so there is no grain.
@fragment
fn spread(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let center = vec2i(pixel.xy);
    let low = vec2i(job.slice.corner);
    let high = low + vec2i(job.slice.size) - 1;
    let widest_radius = unpacked(textureLoad(second_packed, center / job.block_step, 0)).radius;
    let reach = select(0.0, max(widest_radius, job.slice.radius) + 0.499, widest_radius > 0.0);
    var sum = vec4f(0.0);
    var hidden = 0.0;
    var row = -floor(reach);
    var row_end = floor(sqrt(reach * reach - row * row));
    var column = -row_end;
    loop {
        let offset = vec2f(column, row);
        let source = unpacked(textureLoad(first_packed, clamp(center + vec2i(offset), low, high), 0));
        sum += source.color * disc(source.radius, length(offset));
        hidden += source.hidden * disc(job.slice.radius, length(offset));
        continuing {
            let row_is_done = column >= row_end;
            row += f32(row_is_done);
            row_end = floor(sqrt(max(reach * reach - row * row, 0.0)));
            column = select(column + 1.0, -row_end, row_is_done);
            break if row > reach;
        }
    }
    // A layer is taken to go on behind what hides it, or farther ones would show through there.
    return min(sum / max(1.0 - hidden, 0.25), vec4f(LARGEST_HALF_FLOAT));
}

// Colours here are multiplied by their alpha.
struct Stack {
    far: vec4f,
    // Fills what room is left at the end. It favours the farthest layers, which are the hidden ones.
    spare: vec4f,
    near: vec4f,
    // What the near field hides, guessed from the closest pixels that it does not.
    behind: vec4f,
}

// The half-size texel that is being merged.
struct Spot {
    pixel: vec2f,
    // How much of it the far field fills.
    far_share: f32,
    least_blur: f32,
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

// Adds as much of a layer as there is room for. One that all but fills the room is made to, so that
// the rounding of its discs lets nothing bright show through.
fn filled(sum: vec4f, layer: vec4f, room: f32) -> vec4f {
    let left = max(room - sum.a, 0.0);
    let share = saturate(layer.a / max(room, 1e-9));
    let gain = 1.0 + 0.08 * share * share * share;
    return sum + layer * min(gain, left / max(layer.a, 1e-9));
}

// Layers come in order of blur, which is front to back in the far field and back to front in the near.
fn stacked(under: Stack, atlas: texture_2d<f32>, index: u32, spot: Spot) -> Stack {
    let layer = job.layers[index];
    let far = slice_at(atlas, layer.far, spot.pixel, SPLINES);
    let near = slice_at(atlas, layer.near, spot.pixel, SPLINES);
    // Only what is behind this texel's own layer counts. At an outline that is half of the disc.
    let behind = slice_at(atlas, layer.behind, spot.pixel, false) * select(0.0, 2.0, spot.least_blur <= layer.near.blurs.y);
    let near_cover = filled(vec4f(0.0), near, 1.0);
    return Stack(
        filled(under.far, far, spot.far_share),
        under.spare + far * exp2(f32(index)),
        near_cover + under.near * saturate((1.0 - near_cover.a) / max(under.near.a, 1e-9)),
        filled(under.behind, behind + far, 1.0),
    );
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
    let corner = vec2i(texel.xy) * 2;
    let blurs = vec4f(
        loaded(first, corner).a, loaded(first, corner + vec2i(1, 0)).a,
        loaded(first, corner + vec2i(0, 1)).a, loaded(first, corner + 1).a,
    );
    let shares = vec4f(blurred_share(blurs.x), blurred_share(blurs.y), blurred_share(blurs.z), blurred_share(blurs.w)) / 4.0;
    let near_share = dot(shares, step(blurs, vec4f(0.0)));
    let spot = Spot(texel.xy * 2.0, dot(shares, step(vec4f(0.0), blurs)), min(min(blurs.x, blurs.y), min(blurs.z, blurs.w)));
    var stack: Stack;
    var index = 0u;
    loop {
        stack = stacked(stack, second, index, spot);
        continuing {
            index++;
            break if index == job.own_layers;
        }
    }
    if TILED {
        for (; index < job.layer_count; index++) {
            stack = stacked(stack, third, index, spot);
        }
    }
    let far = stack.far.rgb + unweighted(stack.spare) * max(spot.far_share - stack.far.a, 0.0);
    // Deep inside the near field nothing behind it is in reach, and it fills its own gaps.
    let hidden = mix(unweighted(stack.near), unweighted(stack.behind), saturate(10.0 * stack.behind.a));
    return Fields(vec4f(far + hidden * near_share, spot.far_share + near_share), stack.near);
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
