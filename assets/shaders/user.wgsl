// What both kinds of users' shaders are given. See `docs/shaders.md`.

alias Color = vec3f;

var<private> time_s: f32;
var<private> exposure: f32;

fn random(point: vec3f) -> f32 {
    var mixed = bitcast<vec3u>(vec3i(floor(point))) * vec3u(1597334677u, 3812015801u, 2798796415u);
    mixed.x ^= mixed.y ^ mixed.z;
    return f32(((mixed.x ^ (mixed.x >> 15u)) * 1597334677u) >> 8u) / 16777216.0;
}

fn noise_sheet(cell: vec3f, t: vec2f) -> f32 {
    let north = mix(random(cell), random(cell + vec3f(1.0, 0.0, 0.0)), t.x);
    let south = mix(random(cell + vec3f(0.0, 1.0, 0.0)), random(cell + vec3f(1.0, 1.0, 0.0)), t.x);
    return mix(north, south, t.y);
}

fn noise(point: vec3f) -> f32 {
    let cell = floor(point);
    let t = smoothstep(vec3f(0.0), vec3f(1.0), point - cell);
    return mix(noise_sheet(cell, t.xy), noise_sheet(cell + vec3f(0.0, 0.0, 1.0), t.xy), t.z);
}
