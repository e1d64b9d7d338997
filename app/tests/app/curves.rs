use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use serde_json::{Value, json};

use crate::harness::Window;
use crate::support::*;

fn open(folder: Folder) -> Window {
    let mut window = Window::open(folder, false);
    window.press(Modifiers::COMMAND, Key::Num2);
    window
}

impl Window {
    /// Each key's time and first value.
    fn keys(&self, curve: &str) -> Vec<[f64; 2]> {
        let first = |value: &Value| value.as_f64().or(value[0].as_f64()).unwrap();
        let keys = self.get(&format!("curves/{curve}/keys"));
        keys.as_array()
            .unwrap()
            .iter()
            .map(|key| [first(&key["time"]), first(&key["value"])])
            .collect()
    }

    fn key(&self, curve: &str, number: usize) -> Pos2 {
        self.rect(&format!("{curve} key {number} value 1")).center()
    }

    fn hover(&mut self, label: &str) {
        self.harness.hover_at(self.rect(label).center());
        self.settle();
    }
}

#[test]
fn keys_are_dragged_added_and_removed_and_the_camera_follows() {
    let mut window = Window::sample("lanterns");
    window.click("Solo focus");
    let key = window.key("focus", 1);
    let focus = window.check_drag(key, key - vec2(0.0, 40.0), "cameras/main/focus_distance");
    let lens = window.harness.state().app().view().unwrap().camera.lens;
    assert_eq!(lens.unwrap().0, focus.as_f64().unwrap() as f32);

    // The first click only deselects.
    let empty = window.rect("Curve graph").center_top() + vec2(-90.0, 6.0);
    for count in [7, 8] {
        window.click_at(empty, PointerButton::Primary);
        assert_eq!(window.keys("focus").len(), count);
    }
    window.press(Modifiers::NONE, Key::Delete);
    window.click_at(window.key("focus", 3), PointerButton::Secondary);
    assert_eq!(window.keys("focus").len(), 6);

    window.type_into("Playhead", "3");
    window.click("Key f-stop");
    assert_eq!(
        window.get("bindings/main.f_stop"),
        json!({ "path": "cameras/main/f_stop", "curve": "main.f_stop" })
    );
    assert_eq!(
        window.get("curves/main.f_stop/keys"),
        json!([{ "time": 3.0, "value": 0.6, "interpolation": "auto" }])
    );
    window.press(Modifiers::NONE, Key::Space);
    assert!(window.editor().session.time_s > 3.0);
}

#[test]
fn a_box_of_keys_is_scaled_moved_on_one_axis_and_nudged() {
    let mut window = open(Folder::with_curves(&[
        ("a", "2 0\n4 10\n6 4\n18 5"),
        ("b", "time rows\n48 2\n280 8"),
    ]));
    let [a1, a2, a3] = [1, 2, 3].map(|number| window.key("a", number));
    let second = (a2.x - a1.x) / 2.0;
    window.drag(a1 + vec2(-20.0, 12.0), egui::pos2(a3.x + 20.0, a2.y - 12.0));
    let edge = window.rect("Scale from the right").center();
    window.drag_with(edge, edge + vec2(4.0 * second + 2.0, 9.0), Modifiers::COMMAND);
    assert_eq!(window.keys("a"), [[2.0, 0.0], [6.0, 10.0], [10.0, 4.0], [18.0, 5.0]]);
    assert_eq!(window.keys("b"), [[64.0, 2.0], [280.0, 8.0]]);

    let edge = window.rect("Scale from above").center();
    window.drag_with(edge, edge + vec2(0.0, (a1.y - a2.y) / 2.0), Modifiers::COMMAND);
    assert_eq!(window.keys("a")[..3], [[2.0, 0.0], [6.0, 5.0], [10.0, 2.0]]);

    let key = window.key("a", 2);
    window.hold(key, key + vec2(second / 3.0, -20.0));
    window.press(Modifiers::NONE, Key::X);
    window.release(key + vec2(second / 3.0, -20.0));
    let ([time, value], [row, _]) = (window.keys("a")[1], window.keys("b")[0]);
    assert!(
        (time - 19.0 / 3.0).abs() < 0.02 && value == 5.0 && row == 69.0,
        "{time} {value} {row}"
    );

    window.press(Modifiers::SHIFT, Key::ArrowRight);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert_eq!((window.keys("b")[0], window.editor().session.time_s), ([76.0, 1.0], 0.0));
    window.type_into("Key time", "1");
    window.type_into("Key value", "7.00004");
    window.click("Key value");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.keys("a")[0], [1.0, 7.00004]);
    window.type_into("Key value", "8");
    assert_eq!(window.keys("a"), [[1.0, 8.0], [5.0, 8.0], [9.0, 8.0], [18.0, 5.0]]);
}

#[test]
fn times_snap_to_markers_keys_triplets_and_frames() {
    let folder = Folder::with_curves(&[("a", "1 0\n19 1"), ("b", "12.34 0.5")]);
    folder.run(r#"set p markers/drop {"time":7.77}"#);
    let mut window = open(folder);
    let (start, second) =
        (window.key("a", 1), (window.key("a", 2).x - window.key("a", 1).x) / 18.0);
    let landing = |window: &mut Window, seconds: f32| {
        window.drag_with(
            window.key("a", 1),
            start + vec2((seconds - 1.0) * second, 0.0),
            Modifiers::COMMAND,
        );
        window.keys("a")[0][0]
    };
    assert_eq!([7.7, 12.4, 3.07].map(|seconds| landing(&mut window, seconds)), [7.77, 12.34, 3.0]);
    window.folder.run("set p timeline/bpm 60");
    window.folder.run("set p timeline/triplets true");
    window.folder.run("set p timeline/fps 4");
    window.settle_until(|window| window.get("timeline/fps") == 4.0);
    assert_eq!(landing(&mut window, 5.28), 5.333333);
    ["Time snapping", "To beats and rows", "To frames", "Time snapping"]
        .iter()
        .for_each(|label| window.click(label));
    assert_eq!(landing(&mut window, 9.3), 9.25);
}

#[test]
fn handles_stay_aligned_until_they_are_broken() {
    let mut window = open(Folder::with_curves(&[("a", "interpolation auto\n0 0\n9 5\n18 10")]));
    window.click_at(window.key("a", 2), PointerButton::Primary);
    ["Interpolation", "Bézier"].iter().for_each(|label| window.click(label));
    let slopes = |window: &Window| {
        let handles: Vec<f64> =
            serde_json::from_value(window.get("curves/a/keys")[1]["handles"].clone()).unwrap();
        [handles[1] / handles[0], handles[3] / handles[2]]
    };
    let tip = window.rect("a key 2 value 1 out handle").center();
    window.check_drag(tip, tip + vec2(10.0, 30.0), "curves/a/keys");
    let [incoming, outgoing] = slopes(&window);
    assert!((incoming - outgoing).abs() < 1e-5 && outgoing < 0.0);
    ["Keys", "Break handles"].iter().for_each(|label| window.click(label));
    window.drag(window.rect("a key 2 value 1 out handle").center(), tip);
    assert!(slopes(&window)[0] == incoming && slopes(&window)[1] > 0.0);
}

#[test]
fn keys_are_copied_as_text_and_pasted_from_a_spreadsheet() {
    let mut window = open(Folder::with_curves(&[("a", "2 1 smooth\n3 4"), ("b", "0 9\n20 9")]));
    window.click("a");
    window.hover("Curve graph");
    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.editor().session.keys.is_empty());
    window.press(Modifiers::COMMAND, Key::A);
    window.harness.event(Event::Copy);
    window.harness.step();
    let egui::OutputCommand::CopyText(text) =
        window.harness.output().platform_output.commands[0].clone()
    else {
        panic!()
    };
    assert_eq!(text, "name a\ntime seconds\n2       1  smooth\n3       4\n");
    for (time, text) in
        [("10", &*text), ("15", "Time\tValue\r\n0,5\t2,25\r\n"), ("1", "shopping list")]
    {
        window.type_into("Playhead", time);
        window.click("b");
        window.harness.event(Event::Paste(text.into()));
        window.settle();
    }
    assert_eq!(window.keys("b"), [[0.0, 9.0], [10.0, 1.0], [11.0, 4.0], [15.0, 2.25], [20.0, 9.0]]);
    assert!(window.shows("Not pasted: line 1"));
}

#[test]
fn a_curve_is_muted_locked_renamed_reordered_and_deleted_with_its_binding() {
    let folder = Folder::with_curves(&[("glow", "# kept\n0 50\n10 70"), ("other", "0 1")]);
    folder.run(r#"set p lights/a {"candela":5}"#);
    folder.run(r#"set p bindings/b {"path":"lights/a/candela","curve":"glow"}"#);
    let mut window = open(folder);
    for candela in [5.0, 50.0] {
        window.click("Mute glow");
        assert_eq!(window.get("lights/a/candela"), candela);
    }
    window.click("Lock glow");
    window.hover("Curve graph");
    window.press(Modifiers::NONE, Key::Period);
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.press(Modifiers::NONE, Key::A);
    assert!(window.shows("it is locked") && window.keys("glow").len() == 2);
    window.press(Modifiers::COMMAND, Key::A);
    assert_eq!(window.editor().session.keys.keys().collect::<Vec<_>>(), [&"other".into()]);

    let rows =
        ["Lock other", "Lock glow"].map(|label| window.rect(label).center() - vec2(70.0, 0.0));
    window.drag(rows[0], rows[1] - vec2(0.0, 8.0));
    assert!(window.rect("Lock other").top() < window.rect("Lock glow").top());
    window.click_at(window.rect("Lock glow").center() - vec2(70.0, 0.0), PointerButton::Secondary);
    window.type_into("Rename", "fx:glow");
    assert_eq!(window.get("bindings/b/curve"), "fx-glow");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(
        window.folder.read("p/curves/fx-glow.curve"),
        "# kept\nname fx:glow\nlocked\n0 50\n10 70\n"
    );

    window
        .click_at(window.rect("Lock fx:glow").center() - vec2(70.0, 0.0), PointerButton::Secondary);
    window.click("Delete curve");
    assert_eq!((window.get("bindings"), window.get("lights/a/candela")), (json!({}), json!(5.0)));
}

#[test]
fn the_dope_sheet_retimes_a_group_and_shares_its_selection() {
    let mut window =
        open(Folder::with_curves(&[("x", "name cam:x\n2 0\n6 1"), ("y", "name cam:y\n2 5\n8 6")]));
    let (place, second) = (window.key("x", 1), (window.key("x", 2).x - window.key("x", 1).x) / 4.0);
    window.command("show dope sheet");
    let diamond = window.rect("cam diamond 1").center();
    assert!((diamond.x - place.x).abs() <= 0.5);
    window.drag_with(diamond, diamond + vec2(second, 20.0), Modifiers::COMMAND);
    window.command("show curves");
    assert_eq!([window.keys("x")[0], window.keys("y")[0]], [[3.0, 0.0], [3.0, 5.0]]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!([window.keys("x"), window.keys("y")], [[[6.0, 1.0]], [[8.0, 6.0]]]);
}

#[test]
fn markers_and_the_loop_range_are_set_from_the_keyboard_and_playback_keeps_to_it() {
    let mut window = open(Folder::with_curves(&[("a", "2 0\n2.5 1")]));
    for key in [Key::Period, Key::I, Key::M, Key::Period, Key::O] {
        window.press(Modifiers::NONE, key);
    }
    let marker = window.rect("Marker marker").center();
    assert!(
        window
            .check_drag(marker, marker + vec2(100.0, 0.0), "markers/marker/time")
            .as_f64()
            .unwrap()
            > 3.0
    );
    window.click_at(window.rect("Marker marker").center(), PointerButton::Secondary);
    window.enter("Drop");
    assert_eq!(window.get("markers").as_object().unwrap().keys().collect::<Vec<_>>(), ["Drop"]);
    window.press(Modifiers::NONE, Key::Space);
    let times: Vec<f64> =
        (0..25).map(|_| (window.harness.step(), window.editor().session.time_s).1).collect();
    assert!(times.iter().all(|time| (2.0..2.5).contains(time)) && !times.is_sorted());
}

#[test]
fn scripts_key_convert_simplify_stretch_and_ripple() {
    let folder = Folder::with_curves(&[
        ("line", "0 0\n1 1\n2 2\n4 4\n6 0"),
        ("fixed", "locked\n9 1"),
        ("beat", "time rows\n16 0\n160 1"),
    ]);
    let sample = |name: &str, times: &str| folder.ask(&format!("sample p curve {name} {times}"));
    folder.run("set p props/a {}");
    folder.run(r#"do p key {"path":"props/a/rotation_deg","time":0,"value":[0,350,0]}"#);
    folder.run(r#"do p key {"path":"props/a/rotation_deg","time":2,"value":[0,10,0]}"#);
    assert_eq!(sample("a.rotation_deg", "--at 1"), json!([[0.0, 360.0, 0.0]]));
    folder.fails(r#"do p key {"path":"props/a/shape","time":0,"value":"box"}"#, 1, "live field");

    folder.run(r#"do p simplify {"curve":"line","tolerance":0.001}"#);
    folder.run(r#"do p stretch {"curve":"line","scale":[2,0.5],"pivot":[4,0],"between":[4,6]}"#);
    folder.run(r#"do p convert {"curve":"line","to":"step","rows":true,"between":[0,0]}"#);
    assert_eq!(
        folder.read("p/curves/line.curve"),
        "time rows\n0       0  step\n64      2\n128     0\n"
    );

    for edit in [
        r#"markers/gone {"time":4}"#,
        r#"markers/kept {"time":7}"#,
        r#"shots/a {"time":3.5}"#,
        r#"shots/b {"time":4}"#,
    ] {
        folder.run(&format!("set p {edit}"));
    }
    folder.run(r#"do p ripple {"at":3,"seconds":-2}"#);
    assert_eq!(folder.ask("get p markers"), json!({ "kept": { "time": 5.0, "rows": false } }));
    assert_eq!(
        folder.ask("get p shots"),
        json!({ "b": { "camera": "", "time": 3.0, "rows": false } })
    );
    assert_eq!(sample("line", "--at 2.9 --at 3 --at 4.5"), json!([0.0, 1.5, 0.75]));
    assert_eq!(
        ["fixed", "beat"].map(|name| folder.read(&format!("p/curves/{name}.curve"))),
        ["locked\n9 1", "time rows\n16 0\n128     1\n"]
    );
    assert_eq!(folder.ask("get p timeline/duration"), 18.0);
    folder.fails(r#"do p ripple {"at":3,"secs":1}"#, 1, "unknown field `secs`");
    assert!(folder.run("do").contains("tolerance (required)"));
}
