// Adds a transparent surface to its pixel's list, with the samples at which no solid hides it.

@group(0) @binding(3) var solid_depths: Depths;

// A shader that writes to a buffer runs before the depth test, so it has to make its own.
fn unhidden_samples(clip: vec4f) -> u32 {
    let pixel = vec2u(clip.xy);
    var depths = vec4f(textureLoad(solid_depths, pixel, 0));
    var own = vec4f(clip.z);
    if MULTISAMPLED {
        depths = vec4f(depths.x, textureLoad(solid_depths, pixel, 1), textureLoad(solid_depths, pixel, 2), textureLoad(solid_depths, pixel, 3));
        // The standard places of four samples.
        own += (dpdx(clip.z) * vec4f(-1.0, 3.0, -3.0, 1.0) + dpdy(clip.z) * vec4f(-3.0, -1.0, 1.0, 3.0)) / 8.0;
    }
    return dot(select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), own >= depths), vec4u(1u));
}

@fragment
fn listed_fragment(point: MaterialPoint, @builtin(front_facing) faces_front: bool, @builtin(sample_mask) covered: u32) {
    let samples = unhidden_samples(point.clip) & select(15u, covered, MULTISAMPLED);
    let layer = min(layer_at(point, faces_front), vec4f(LARGEST_HALF_FLOAT));
    if samples > 0u && any(layer > vec4f(0.0)) {
        let depth_m = max(dot(point.relative, frame.forward), 1e-3);
        append(point.clip.xy, samples, vec3u(bitcast<u32>(depth_m), pack2x16float(layer.rg), pack2x16float(layer.ba)));
    }
}
