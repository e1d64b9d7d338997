// The sky, the light that it gives, and haze and fog. All light here is exposed.

// The horizon's share of the sky's mean. It is more than its solid angle would give, and stands
// for clouds and the glow round the sun, without which shade is too blue.
const HORIZON_SHARE: f32 = 0.55;
const LAND_ALBEDO: vec3f = vec3f(0.3, 0.25, 0.18);
// At night the streets' own glow comes back from the sky and from other walls.
const CITY_GLOW_CD_PER_M2: vec3f = vec3f(0.11, 0.12, 0.17);
// Henyey and Greenstein's g. Droplets have about 0.85, but light is scattered more than once.
const FOG_FORWARDNESS: f32 = 0.45;

fn sky(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    let toward_sun = saturate(dot(direction, frame.to_sun));
    let halo = toward_sun * toward_sun * toward_sun * toward_sun;
    return mix(frame.zenith, frame.horizon, low * low * low * low) + frame.sun_lux * 0.05 * halo * halo * low;
}

fn light_from_above() -> vec3f {
    return mix(frame.zenith, frame.horizon, HORIZON_SHARE);
}

fn light_from_below() -> vec3f {
    let on_land = light_from_above() + frame.sun_lux * saturate(frame.to_sun.y) / PI;
    return mix(light_from_above(), on_land * LAND_ALBEDO, frame.land);
}

// The mean luminance round a normal. Even level ground sees some sunlit walls and slopes.
fn ambient(normal: vec3f, openness: f32) -> vec3f {
    let daylight = mix(light_from_below(), light_from_above(), normal.y * 0.35 + 0.5);
    return daylight * openness + CITY_GLOW_CD_PER_M2 * (frame.night * frame.exposure);
}

// What a surface mirrors: the sky over the land, blurred toward the ambient light as it roughens.
fn surroundings(mirrored: vec3f, roughness: f32) -> vec3f {
    let spread = roughness * roughness;
    let above = smoothstep(-0.02 - 2.0 * spread, 0.02 + 2.0 * spread, mirrored.y);
    return mix(mix(light_from_below(), sky(mirrored), above), ambient(mirrored, 1.0), roughness);
}

// The length of a ray from the eye, with each metre weighted by the fog's relative density there.
fn fog_path_m(direction: vec3f, length_m: f32) -> f32 {
    let start = (frame.origin.y - frame.fog_base_m) / frame.fog_falloff_m;
    let end = start + direction.y * length_m / frame.fog_falloff_m;
    let low = min(start, end);
    let high = max(start, end);
    // The mean of min(1, exp(-height)) between the two heights.
    let integral = min(high, 0.0) - min(low, 0.0) + exp(-max(low, 0.0)) - exp(-max(high, 0.0));
    let level = exp(-max((low + high) / 2.0, 0.0));
    return length_m * select(integral / (high - low), level, high - low < 0.01);
}

fn fogged(light: vec3f, direction: vec3f, length_m: f32) -> vec3f {
    let g = FOG_FORWARDNESS;
    let spread = 1.0 + g * g - 2.0 * g * dot(direction, frame.to_sun);
    let phase = (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
    let scattered = frame.fog_color * (ambient(vec3f(0.0, 1.0, 0.0), 1.0) + frame.sun_lux * phase);
    return mix(scattered, light, exp(-frame.fog_per_m * fog_path_m(direction, length_m)));
}

fn hazed(light: vec3f, direction: vec3f, length_m: f32) -> vec3f {
    return mix(sky(vec3f(direction.x, 0.0, direction.z)), light, exp(-length_m * frame.haze_per_m));
}
