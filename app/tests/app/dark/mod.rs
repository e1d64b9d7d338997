//! Measuring streets, and filling their dark spots.

mod fill;
mod incremental;
mod measuring;
mod window;

use serde_json::{Value, json};

use crate::support::*;

fn crossing() -> Map {
    Map::default()
        .road("residential", &[(-150.0, 3.0), (150.0, 3.0)])
        .road("residential", &[(10.0, -110.0), (-20.0, 110.0)])
        .building((20.0, 11.0), (90.0, 40.0))
        .building((-90.0, -40.0), (-10.0, -5.0))
}

fn sparse() -> Project {
    let mut project = Project::new(crossing());
    project.set("lamp_rules/street/spacing", 75);
    project.drawn()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn fill_lamps(project: &Project) -> Vec<Value> {
    project.all("lamps").into_iter().filter(|lamp| lamp["source"] == "fill").collect()
}

fn ring(from: (f64, f64), to: (f64, f64)) -> Value {
    json!([[from.0, from.1], [to.0, from.1], [to.0, to.1], [from.0, to.1]])
}
