//! Reads `struct Params`, whose comments are `default in low..high: help`, each part optional.

use glam::Vec3;
use limelight_world::{Parameter, ParameterKind};

use super::tokens::{Token, line_at};
use super::{MOST_PARAMETERS, ShaderError};

pub fn read(source: &str, tokens: &[Token]) -> Result<Vec<Parameter>, ShaderError> {
    let opens =
        |three: &[Token]| three.iter().map(|token| token.text).eq(["struct", "Params", "{"]);
    let Some(start) = tokens.windows(3).position(opens) else { return Ok(Vec::new()) };
    let body = tokens[start + 3..].split(|token| token.text == "}").next().unwrap_or_default();
    let mut parameters = Vec::new();
    for field in body.split(|token| token.text == ",").filter(|field| !field.is_empty()) {
        let error = |cause| ShaderError { line: Some(line_at(source, field[0].start)), cause };
        if parameters.len() == MOST_PARAMETERS {
            return Err(error(format!("a shader has at most {MOST_PARAMETERS} parameters")));
        }
        parameters.push(parameter(source, field).map_err(error)?);
    }
    Ok(parameters)
}

fn parameter(source: &str, field: &[Token]) -> Result<Parameter, String> {
    let written: String = field[1..].iter().map(|token| token.text).collect();
    let kind = match written.as_str() {
        ":f32" => ParameterKind::Number,
        ":vec3f" | ":vec3<f32>" => ParameterKind::Vector,
        ":Color" => ParameterKind::Color,
        _ => return Err("a parameter is `name: f32,` or `name: vec3f,` or `name: Color,`".into()),
    };
    let rest_of_line = source[field[field.len() - 1].end()..].lines().next().unwrap_or_default();
    let comment = rest_of_line
        .trim_start_matches([',', ' ', '\t'])
        .strip_prefix("//")
        .unwrap_or_default()
        .trim();
    let has_values = comment
        .starts_with(|first: char| first.is_ascii_digit() || "#-+.(".contains(first))
        || comment.starts_with("in ") && comment.contains("..");
    let (values, help) =
        if has_values { comment.split_once(':').unwrap_or((comment, "")) } else { ("", comment) };
    let (default, range) =
        values.split_once("in ").map_or((values, None), |(default, range)| (default, Some(range)));
    let range = range.map(parse_range).transpose()?;
    let default = match default.trim() {
        "" if kind == ParameterKind::Color => Vec3::ONE,
        "" => {
            parse_value(&range.map_or(0.0, |[low, high]| 0_f32.clamp(low, high)).to_string(), kind)?
        }
        text => parse_value(text, kind)?,
    };
    Ok(Parameter { name: field[0].text.into(), help: help.trim().into(), kind, default, range })
}

fn parse_number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

fn parse_range(text: &str) -> Result<[f32; 2], String> {
    let ends = text
        .split_once("..")
        .and_then(|(low, high)| Some([parse_number(low)?, parse_number(high)?]));
    ends.filter(|[low, high]| low < high)
        .ok_or_else(|| format!("`{}` is not a range such as `0..5`", text.trim()))
}

fn parse_value(text: &str, kind: ParameterKind) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> =
        text.trim_matches(['(', ')']).split(',').map(parse_number).collect();
    let value = match (kind, numbers.as_deref()) {
        (ParameterKind::Number, Some(&[number])) => Some(Vec3::X * number),
        (ParameterKind::Number, _) => None,
        (_, Some(&[all])) => Some(Vec3::splat(all)),
        (_, Some(&[x, y, z])) => Some(Vec3::new(x, y, z)),
        (ParameterKind::Color, _) => parse_hex(text),
        (ParameterKind::Vector, _) => None,
    };
    let example = match kind {
        ParameterKind::Number => "1.5 in 0..5",
        ParameterKind::Vector => "0, 1, 0",
        ParameterKind::Color => "#ff8800",
    };
    value.ok_or_else(|| {
        format!("`{text}` is not a default; write the comment as `// {example}: help`")
    })
}

fn parse_hex(text: &str) -> Option<Vec3> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, srgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Vec3::from(srgb.map(limelight_world::srgb::byte_to_linear)))
}
