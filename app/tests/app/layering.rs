use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

/// Dependencies point one way: app, plugins, api, viewport, core. No plugin uses another.
#[test]
fn crates_depend_only_downward() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version", "1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let layer = |package: &Value| {
        let path = package["manifest_path"].as_str().unwrap()
            [metadata["workspace_root"].as_str().unwrap().len() + 1..]
            .replace('\\', "/");
        ["core/", "viewport/", "plugins/api/", "plugins/", "app/", "fuzz/"]
            .iter()
            .position(|folder| path.starts_with(folder))
            .unwrap()
    };
    let layers: BTreeMap<&str, usize> = packages
        .iter()
        .map(|package| (package["name"].as_str().unwrap(), layer(package)))
        .collect();
    assert_eq!(layers.values().collect::<BTreeSet<_>>().len(), 6);
    for package in packages {
        let (name, own) = (package["name"].as_str().unwrap(), layer(package));
        for dependency in package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .map(|dependency| dependency["name"].as_str().unwrap())
        {
            let allowed = match dependency {
                "limelight-document" => own != 1,
                "wgpu" => own == 1 || own == 4,
                _ if dependency.starts_with("egui") || dependency == "eframe" => own >= 2,
                _ => layers.get(dependency).is_none_or(|&other| other < own || other == 0),
            };
            assert!(allowed, "{name} must not depend on {dependency}");
        }
    }
}
