//! Reading the values of flags.

use std::path::PathBuf;

use glam::{UVec2, Vec3};
use limelight_api::export::Engine;
use limelight_api::import::Kind;
use limelight_document::sections::Units;
use limelight_lightgrid::bake::Choice;
use limelight_viewport::{Quality, ViewMode};
use limelight_world::Preset;

pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("expected a number, such as 2.5")
}

pub fn place(text: &str) -> Result<glam::DVec2, &'static str> {
    let parts = text.split_once(',').and_then(|(x, z)| finite(x).ok().zip(finite(z).ok()));
    parts.map(glam::DVec2::from).ok_or("expected two numbers, such as 120,-45")
}

pub fn point(text: &str) -> Result<Vec3, &'static str> {
    let parts: Option<Vec<f32>> = text
        .split(',')
        .map(|part| finite(part).ok().filter(|n| n.abs() < 1e7).map(|n| n as f32))
        .collect();
    parts
        .and_then(|parts| <[f32; 3]>::try_from(parts).ok())
        .map(Vec3::from)
        .ok_or("expected three numbers, such as 0,20,-5")
}

pub fn picture_file(text: &str) -> Result<PathBuf, &'static str> {
    crate::pictures::output_of(text.as_ref()).map(|_| text.into())
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    finite(text)
        .ok()
        .filter(|rate| (0.01..=1000.0).contains(rate))
        .ok_or("expected a number from 0.01 to 1000")
}

/// The value whose name is that word, in any letter case.
fn one_of<T: std::fmt::Debug + Copy>(text: &str, values: &[T]) -> Result<T, String> {
    let names: Vec<_> = values.iter().map(|value| format!("{value:?}").to_lowercase()).collect();
    let index = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    index.map(|index| values[index]).ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

pub fn kind(text: &str) -> Result<Kind, String> {
    one_of(
        text,
        &[Kind::Scene, Kind::Prefab, Kind::Asset, Kind::Shapes, Kind::Terrain, Kind::Branch],
    )
}

pub fn preset(text: &str) -> Result<Preset, String> {
    one_of(text, &Preset::ALL)
}

pub fn bake_quality(text: &str) -> Result<limelight_bake::Quality, String> {
    one_of(text, &limelight_bake::Quality::ALL)
}

pub fn device(text: &str) -> Result<Choice, String> {
    one_of(text, &Choice::ALL)
}

pub fn engine(text: &str) -> Result<Engine, String> {
    one_of(text, &Engine::ALL)
}

pub fn mode(text: &str) -> Result<ViewMode, String> {
    one_of(text, &ViewMode::ALL)
}

pub fn quality(text: &str) -> Result<Quality, String> {
    one_of(text, &Quality::ALL)
}

pub fn size(text: &str) -> Result<UVec2, &'static str> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    sides
        .filter(|sides| sides.min_element() > 0)
        .ok_or("expected a width and a height, such as 1920x1080")
}

pub fn units(text: &str) -> Result<Units, &'static str> {
    serde_json::from_value(text.to_lowercase().into())
        .map_err(|_| "expected m, cm, mm, ft, us-ft or in")
}
