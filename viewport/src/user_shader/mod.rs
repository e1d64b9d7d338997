//! Users' WGSL files, which `docs/shaders.md` describes.
//!
//! A file is put after the renderer's own text, with a prefix on every name that it declares and on
//! every name that is the renderer's alone. So the two cannot collide, and lines keep their numbers.

mod depth;
mod parameters;
mod tokens;

use std::collections::HashSet;

use glam::Vec4;
use limelight_world::{ParameterKind, Shaded, Shader, ShaderKind};
use wgpu::naga;

use crate::variant::Variant;
use crate::{effects, wgsl};
use tokens::{Token, declarations, line_at, tokens};

const MOST_PARAMETERS: usize = 16;
const PREFIX: &str = "users_own_";
/// The renderer's names that a file may use.
const PUBLIC: [&str; 10] = [
    "Surface", "Pixel", "Color", "PI", "time_s", "exposure", "random", "noise", "color_at",
    "depth_at",
];

/// One for each parameter.
pub(crate) type Values = [Vec4; MOST_PARAMETERS];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ShaderError {
    /// In the user's file, from 1.
    pub line: Option<usize>,
    pub cause: String,
}

/// Checks a file against the text that the renderer will put it in, and finds its kind and its
/// parameters. It needs no GPU.
pub fn compile_shader(source: &str) -> Result<Shader, ShaderError> {
    let source = &source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let tokens = tokens(source);
    depth::check(source, &tokens)?;
    forbid_resources(source, &tokens)?;
    let entries: Vec<_> = declarations(&tokens)
        .into_iter()
        .filter(|(keyword, name)| *keyword == "fn" && ["material", "effect"].contains(&name.text))
        .map(|(_, name)| name)
        .collect();
    let entry = match entries[..] {
        [entry] => entry,
        _ => return Err(without_one_entry(source, entries.get(1))),
    };
    let kind = if entry.text == "material" { ShaderKind::Material } else { ShaderKind::PostEffect };
    let parameters = parameters::read(source, &tokens)?;
    let shader = Shader { kind, source: source.into(), parameters, is_built_in: false };
    let prelude = match kind {
        ShaderKind::Material => Variant::default().prelude(),
        ShaderKind::PostEffect => effects::prelude(false),
    };
    let spliced = splice(&prelude, &shader);
    validate(&spliced.text).map_err(|(offsets, cause)| {
        // The rest of the text is known to be right, so a fault in it is the call of the user's function.
        match offsets.iter().find_map(|offset| offset.checked_sub(spliced.user_start)) {
            Some(offset) => ShaderError {
                line: Some(line_at(spliced.text[spliced.user_start..].trim_end(), offset)),
                cause: cause.replace(PREFIX, ""),
            },
            None if offsets.is_empty() => ShaderError { line: None, cause },
            None => ShaderError {
                line: Some(line_at(source, entry.start)),
                cause: format!("this must be `{}`", signature(kind)),
            },
        }
    })?;
    Ok(shader)
}

fn signature(kind: ShaderKind) -> &'static str {
    match kind {
        ShaderKind::Material => "fn material(surface: Surface) -> Surface",
        ShaderKind::PostEffect => "fn effect(pixel: Pixel) -> vec3f",
    }
}

fn without_one_entry(source: &str, second: Option<&Token>) -> ShaderError {
    // A brace that is left open hides the function, and is the more useful thing to hear of.
    if let Err(error) = naga::front::wgsl::parse_str(source)
        && error.message().starts_with("expected")
    {
        let line = error.location(source).map(|location| location.line_number as usize);
        return ShaderError { line, cause: error.message().into() };
    }
    let [material, effect] = [ShaderKind::Material, ShaderKind::PostEffect].map(signature);
    ShaderError {
        line: second.map(|name| line_at(source, name.start)),
        cause: format!("a shader has either `{material}` or `{effect}`"),
    }
}

fn forbid_resources(source: &str, tokens: &[Token]) -> Result<(), ShaderError> {
    for (index, pair) in tokens.windows(2).enumerate() {
        let follows_var = tokens[..index].last().is_some_and(|own| own.text == "var");
        let cause = match (pair[0].text, pair[1].text) {
            ("@", "group" | "binding") => "a shader cannot declare bindings; use `struct Params`",
            ("@", "vertex" | "fragment" | "compute") => "a shader cannot declare entry points",
            ("override", _) => "a shader cannot declare overrides; use `struct Params` or `const`",
            ("<", "uniform" | "storage" | "workgroup" | "immediate") if follows_var => {
                "a shader's own variables are `var<private>`"
            }
            _ => continue,
        };
        return Err(ShaderError {
            line: Some(line_at(source, pair[0].start)),
            cause: cause.into(),
        });
    }
    Ok(())
}

/// An error has the offsets that it points at, the most exact first.
fn validate(text: &str) -> Result<(), (Vec<usize>, String)> {
    let start = |span: naga::Span| span.to_range().map(|range| range.start);
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let notes = error.notes().map(|note| format!("; {note}"));
        (
            error.labels().filter_map(|(span, _)| start(span)).collect(),
            error.message().to_owned() + &notes.collect::<String>(),
        )
    })?;
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::default(),
    );
    validator.validate(&module).map(drop).map_err(|error| {
        let mut offsets: Vec<_> = error.spans().filter_map(|&(span, _)| start(span)).collect();
        offsets.reverse();
        let chain =
            std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| {
                error.source()
            });
        (offsets, chain.last().map(ToString::to_string).unwrap_or_default())
    })
}

pub(crate) struct Spliced {
    pub text: String,
    /// The user's file runs from here to the end.
    user_start: usize,
}

/// Gives a prelude the `customised` function that it calls.
pub(crate) fn splice(prelude: &str, shader: &Shader) -> Spliced {
    if shader.is_built_in {
        return Spliced { user_start: prelude.len(), text: [prelude, &shader.source].concat() };
    }
    let (mut global, mut filling) = (String::new(), String::new());
    if !shader.parameters.is_empty() {
        global = format!("var<private> {PREFIX}params: {PREFIX}Params;");
        for (index, parameter) in shader.parameters.iter().enumerate().take(MOST_PARAMETERS) {
            let part = if parameter.kind == ParameterKind::Number { "x" } else { "xyz" };
            filling +=
                &format!("{PREFIX}params.{} = parameter({index}u).{part};\n", parameter.name);
        }
    }
    let (name, takes, gives) = match shader.kind {
        ShaderKind::Material => ("material", "Surface", "Surface"),
        ShaderKind::PostEffect => ("effect", "Pixel", "vec3f"),
    };
    let own = format!(
        "{prelude}{}{global}
        fn customised(given: {takes}) -> {gives} {{
            time_s = frame.time_s;
            exposure = frame.exposure;
            {filling}
            return {PREFIX}{name}(given);
        }}\n",
        wgsl::USER
    );
    Spliced { user_start: own.len(), text: [own.as_str(), &renamed(&shader.source, &own)].concat() }
}

fn renamed(source: &str, renderers_text: &str) -> String {
    let users = tokens(source);
    let hidden = declarations(&tokens(renderers_text))
        .into_iter()
        .filter(|(_, name)| !PUBLIC.contains(&name.text));
    let names: HashSet<&str> =
        hidden.chain(declarations(&users)).map(|(_, name)| name.text).chain(["params"]).collect();
    let (mut text, mut copied, mut in_struct) = (String::new(), 0, false);
    for (index, token) in users.iter().enumerate() {
        in_struct = token.text == "struct" || (in_struct && token.text != "}");
        let follows = |mark| index > 0 && users[index - 1].text == mark;
        let is_field = follows(".")
            || (in_struct && users.get(index + 1).is_some_and(|next| next.text == ":"));
        if names.contains(token.text) && !is_field && !follows("@") {
            text.extend([&source[copied..token.start], PREFIX]);
            copied = token.start;
        }
    }
    text + &source[copied..]
}

/// Whether a word is in the code, rather than only in a comment.
pub(crate) fn mentions(shader: &Shader, word: &str) -> bool {
    tokens(&shader.source).iter().any(|token| token.text == word)
}

/// A parameter that was given no value has its default.
pub(crate) fn values(Shaded { shader, values }: &Shaded) -> Values {
    std::array::from_fn(|index| {
        let default = shader.parameters.get(index).map(|parameter| &parameter.default);
        values.get(index).or(default).map_or(Vec4::ZERO, |value| value.extend(0.0))
    })
}

#[test]
fn an_address_space_is_forbidden_only_to_a_variable() {
    let check = |source| forbid_resources(source, &tokens(source));
    assert!(check("fn f(i: i32, storage: i32) -> bool { return i < storage; }").is_ok());
    assert!(check("var<storage> all: array<f32>;").is_err());
}
