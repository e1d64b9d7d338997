// An impostor's surface, from its zone's two atlases. Its vertex colour is the hue of what glows.

// More than this is metal. `core/impostor` has the same number.
const MOST_SPECULAR: f32 = 0.08;

// A lit window is only a few texels wide, and looks more like one with edges than as a blur.
fn sharpened(uv: vec2f) -> vec2f {
    let size = vec2f(textureDimensions(finish_map));
    let edge = round(uv * size);
    let blur = clamp(1.5 * fwidth(uv * size), vec2f(0.25), vec2f(1.0));
    return (edge + clamp((uv * size - edge) / blur, vec2f(-0.5), vec2f(0.5))) / size;
}

fn customised(given: Surface) -> Surface {
    // The city's own buildings are lit only at night, and shaded near the ground as they are in full.
    let is_generated = parameter(0u).x;
    let finish = textureSampleGrad(finish_map, map_sampler, sharpened(given.uv), dpdx(given.uv), dpdy(given.uv));
    var surface = given;
    surface.color = textureSample(color_map, map_sampler, given.uv).rgb;
    surface.specular = vec3f(min(finish.r, MOST_SPECULAR));
    surface.metallic = saturate((finish.r - MOST_SPECULAR) / (1.0 - MOST_SPECULAR));
    surface.roughness = 1.0 - finish.g;
    surface.emissive *= given.color * (finish.b * mix(1.0, frame.night, is_generated));
    surface.occlusion = mix(1.0, wall_openness(given.position.y, given.normal), is_generated);
    return surface;
}
