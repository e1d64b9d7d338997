use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// 300 cd toward the street and 100 cd behind, at every angle down.
const LOPSIDED: &str = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 3 1 2 0 0 0\n1 1 10\n0 90\n90 180 270\n300 300\n200 200\n100 100\n";

fn lux(folder: &Folder, points: &str) -> Vec<f64> {
    serde_json::from_value(folder.ask(&format!("sample p lux {points}"))).unwrap()
}

#[test]
fn a_light_obeys_the_inverse_square_and_a_prop_shadows_it() {
    let folder = Folder::project();
    folder.run(r#"set p lights/a {"kind":"point","position":[0,10,0],"candela":1000}"#);
    let open = lux(&folder, "--at 0,0,0 --at -7.5,0,0 --at 0,5,0");
    assert!(
        open.iter()
            .zip([10.0, 5.12, 40.0])
            .all(|(found, expected)| (found - expected).abs() < 1e-3),
        "{open:?}"
    );
    folder.run(r#"set p props/a {"position":[0,3,0]}"#);
    assert_eq!(lux(&folder, "--at 0,0,0 --at -7.5,0,0 --at 0,5,0"), [0.0, open[1], open[2]]);
}

fn with_lopsided_lamp() -> Folder {
    let folder = Folder::project();
    folder.write("head.IES", LOPSIDED);
    assert!(folder.run("import p head.IES").contains("its 90° plane points at the street"));
    folder.run("set p lamp_settings/ies head.ies");
    folder.run(r#"set p lamps/a {"position":[0,0,0],"height":4,"facing_deg":90}"#);
    folder
}

#[test]
fn an_ies_file_shapes_a_lamps_light_and_is_named_in_the_export() {
    let folder = with_lopsided_lamp();
    // The file gives 400π lumens, and the lamp 5,000. North is -z, and both points are 5 m away.
    let expected = [300.0, 100.0]
        .map(|candela| candela * 5000.0 / (400.0 * std::f64::consts::PI) * 0.8 / 25.0);
    let found = lux(&folder, "--at 0,0,-3 --at 0,0,3");
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found / expected - 1.0).abs() < 0.01),
        "{found:?}"
    );
    assert_eq!(folder.ask("get p lamps/a/ies"), json!("sources/head.IES"));

    folder.write("p/sources/head.IES", LOPSIDED.replace("200 200", "200 oops"));
    folder.fails("sample p lux --at 0,0,0", 1, "does not read");
    assert!(
        String::from_utf8(folder.command("check p").output().unwrap().stdout)
            .unwrap()
            .contains("head.IES, line 8")
    );
}

#[test]
fn the_panel_plots_the_luminaire_and_offers_its_lumens() {
    let folder = with_lopsided_lamp();
    folder.run("set p lamp_rules/avenue/ies sources/head.IES");
    let mut window = Window::open(folder, false);
    window.click("avenue");
    assert!(window.shows("Polar plot") && window.shows("Use its 1,26"));
}
