use glam::vec3;
use limelight_world::{ParameterKind, Shader, ShaderKind};

use super::*;

#[test]
fn the_templates_compile_and_describe_their_parameters() {
    for (source, kind) in
        [(MATERIAL_TEMPLATE, ShaderKind::Material), (EFFECT_TEMPLATE, ShaderKind::PostEffect)]
    {
        let shader = compile_shader(source).unwrap();
        assert_eq!(shader.kind, kind);
        assert!(
            shader.parameters.len() > 2 && shader.parameters.iter().all(|one| !one.help.is_empty())
        );
    }
}

#[test]
fn a_comment_gives_a_parameter_its_default_range_and_help() {
    let source = "struct Params {
        a: f32, // -1.5 in -2..5.5: How far: a lot
        b: vec3<f32>, // 0, 1, 0
        c: Color, // #ff0080: Pink
        d: f32, // in 2..3
        e: Color, // Only help, in words
        f: f32 }
        fn effect(pixel: Pixel) -> vec3f { return params.c; }";
    let parameters = compile_shader(source).unwrap().parameters;
    let expected = [
        ("a", ParameterKind::Number, Vec3::X * -1.5, Some([-2.0, 5.5]), "How far: a lot"),
        ("b", ParameterKind::Vector, Vec3::Y, None, ""),
        ("c", ParameterKind::Color, vec3(1.0, 0.0, 0.215_86), None, "Pink"),
        ("d", ParameterKind::Number, Vec3::X * 2.0, Some([2.0, 3.0]), ""),
        ("e", ParameterKind::Color, Vec3::ONE, None, "Only help, in words"),
        ("f", ParameterKind::Number, Vec3::ZERO, None, ""),
    ];
    assert_eq!(parameters.len(), expected.len());
    for (found, (name, kind, default, range, help)) in parameters.iter().zip(expected) {
        assert_eq!(
            (&*found.name, found.kind, found.range, &*found.help),
            (name, kind, range, help)
        );
        assert!(found.default.abs_diff_eq(default, 1e-4), "{found:?}");
    }
}

#[test]
fn an_error_names_the_line_in_the_users_file() {
    let effect = "fn effect(pixel: Pixel) -> vec3f {\n return pixel.color;\n}";
    let many: String = (0..17).map(|n| format!("p{n}: f32,\n")).collect();
    let cases = [
        (effect.replace("pixel.color;", "pixel.color"), Some(3), "expected `;`"),
        (effect.replace("pixel.color", "colour"), Some(2), "`colour`"),
        (effect.replace("pixel.color", "pixel.colour"), Some(2), "colour"),
        (effect.replace("pixel.color", "pixel.uv"), Some(2), ""),
        (effect.replace("pixel.color", "color_at(pixel.color)"), Some(2), ""),
        (effect.replace("pixel.color", "frame.origin"), Some(2), "`frame`"),
        (effect.replace("pixel.color", "vec3f(params.size)"), Some(2), "`params`"),
        (effect.replace('}', ""), Some(2), "expected"),
        (
            format!("// é\r\n/* a\n /* b */ */\n{}", effect.replace("return", "retrun")),
            Some(5),
            "expected",
        ),
        (format!("fn open() {{\n{effect}"), Some(2), ""),
        ("\nfn effect(pixel: Pixel) -> f32 { return 1.0; }".into(), Some(2), "-> vec3f"),
        ("\nfn material() {}".into(), Some(2), "-> Surface"),
        ("fn other() {}".into(), None, "either"),
        (String::new(), None, "either"),
        (
            format!("{effect}\nfn material(s: Surface) -> Surface {{ return s; }}"),
            Some(4),
            "either",
        ),
        (format!("{effect}\n@group(0) @binding(20) var own: sampler;"), Some(4), "bindings"),
        (format!("{effect}\n@fragment fn own() {{}}"), Some(4), "entry points"),
        (format!("struct Params {{\n a: i32,\n}}\n{effect}"), Some(2), "f32"),
        (format!("struct Params {{\n a: f32, // 1 in 5..0\n}}\n{effect}"), Some(2), "range"),
        (format!("struct Params {{\n a: Color, // #red\n}}\n{effect}"), Some(2), "#ff8800"),
        (format!("struct Params {{\n a: f32,\n a: f32,\n}}\n{effect}"), Some(3), "`a`"),
        (format!("struct Params {{\n{many}}}\n{effect}"), Some(18), "at most 16"),
    ];
    for (source, line, words) in cases {
        let error = compile_shader(&source).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(words) && !error.cause.contains("users_own"),
            "{error} in\n{source}"
        );
    }
}

#[test]
fn a_shader_may_be_long_but_not_deep() {
    let with = |body: String| {
        compile_shader(&format!("fn effect(p: Pixel) -> vec3f {{\n{body}\nreturn p.color; }}"))
    };
    let wide = format!("let table = array<f32, 601>({}0.5);", "-0.5, ".repeat(600));
    assert!(with(wide + &"if p.uv.x < 0.5 {} else {}".repeat(600)).is_ok());
    for deep in [
        format!("_ = p.color{};", " + p.color".repeat(20_000)),
        format!("_ = {}p.color;", "- ".repeat(20_000)),
        format!("_ = 1{};", " + array<i32, 1>(1)[0]".repeat(20_000)),
        format!("_ = {}1{};", "(".repeat(50), format!("{})", " + 1".repeat(400)).repeat(50)),
        format!("if true {{}}{}", " else if true {}".repeat(20_000)),
    ] {
        let error = with(deep).unwrap_err();
        assert!(error.line == Some(2) && error.cause.contains("at most 500"), "{error}");
    }
    let chain: String = (0..20_000).map(|n| format!("const c{n} = c{};\n", n + 1)).collect();
    assert_eq!(compile_shader(&chain).unwrap_err().line, Some(1001));
}

#[test]
fn a_material_shader_runs_with_its_values_and_its_own_names() {
    // Each of these names is the renderer's too, or WGSL's.
    let source = "struct Params { frame: f32, // 2
            sky: vec3f, // 0, 0, 3
        }
        struct Lamp { hash: f32 }
        const PI = 3.0;
        fn saturate(x: f32) -> f32 { return x + PI; }
        fn material(surface: Surface) -> Surface {
            var shaded = surface;
            let lighting = Lamp(params.frame);
            shaded.emissive = vec3f(lighting.hash, saturate(time_s), 0.0) + params.sky;
            return shaded;
        }";
    for (values, red) in [(&[][..], 2.0), (&[Vec3::X * 5.0], 5.0)] {
        let material = Material { shader: Some(shaded(source, values)), ..Material::default() };
        let scene =
            Scene { batches: vec![made_of(wall(1.0), material)], time_s: 4.0, ..void(ahead()) };
        assert_near(luminance(&scene)[MIDDLE][MIDDLE], vec3(red, 7.0, 3.0), 0.003);
    }
}

#[test]
fn effects_run_in_order_on_exposed_light_and_know_the_depth() {
    let add = shaded(
        "fn effect(p: Pixel) -> vec3f { return p.color + vec3f(p.uv.y, p.depth_m, 0.0); }",
        &[],
    );
    let square = shaded("fn effect(p: Pixel) -> vec3f { return p.color * color_at(p.uv); }", &[]);
    let mut scene = Scene {
        batches: vec![glowing(wall(3.0), Vec3::splat(2.0))],
        effects: vec![add, square],
        ..void(ahead())
    };
    scene.sky.exposure = 0.5;
    let exposed = 1.0 + vec3(10.5 / SIDE as f32, 3.0, 0.0);
    assert_near(luminance(&scene)[10][70] * 0.5, exposed * exposed, 0.003);
}

#[test]
fn a_shader_that_the_device_refuses_is_reported_once_and_left_out() {
    let broken = |kind| Shaded {
        shader: Keyed::new(Shader {
            kind,
            source: "fn".into(),
            parameters: Vec::new(),
            is_built_in: false,
        }),
        values: Vec::new(),
    };
    let plain = Material { emissive: Vec3::splat(2.0), ..Material::default() };
    let with = |material| Scene { batches: vec![made_of(wall(1.0), material)], ..void(ahead()) };
    let scenes = [
        with(Material { shader: Some(broken(ShaderKind::Material)), ..plain.clone() }),
        Scene { effects: vec![broken(ShaderKind::PostEffect)], ..with(plain) },
    ];
    let mut renderer = renderer();
    for scene in scenes {
        for is_first in [true, false] {
            let picture = luminance_by(&mut renderer, &scene, Quality::Low);
            assert_near(picture[MIDDLE][MIDDLE], Vec3::splat(2.0), 0.003);
            assert_eq!(matches!(renderer.gpu.failure(), Some(GpuFailure::Error(_))), is_first);
        }
    }
}
