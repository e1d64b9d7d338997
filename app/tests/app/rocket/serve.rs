use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use serde_json::json;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::clients::*;
use crate::support::*;

#[test]
fn rust_rocket_follows_edits_and_reloads_and_its_new_tracks_are_saved() {
    let curves = [
        ("fov", "name cam:fov|time rows|0 10|8 50"),
        ("tint", "0 1 2 3|1 3 4 5"),
        ("tint.b", "0 -1"),
    ];
    let mut served = Served::start(Folder::with_curves(&curves), "");
    drop(served.child.stdin.take());
    let (mut demo, folder) = (Demo::connect(served.address), &served.folder);
    let asked =
        [("cam:fov", 50.0), ("tint.x", 2.0), ("tint.g", 3.0), ("tint.b", -1.0), ("tint.z", 4.0)];
    eventually(|| asked.iter().all(|(name, value)| demo.value(name, 8.0) == *value));
    assert_eq!((demo.row, demo.is_paused), (Some(0), Some(true)));

    folder.write("p/curves/fov.curve", "name cam:fov\ntime rows\n2 20 ramp\n6 36");
    eventually(|| [0.0, 4.0, 8.0].map(|row| demo.value("cam:fov", row)) == [20.0, 24.0, 36.0]);
    folder.write("p/curves/fov.curve", "0 1 wobbly");
    served.logs("fov.curve, line 1");
    folder.run("set p timeline/bpm 60");
    eventually(|| demo.value("tint.x", 8.0) == 3.0);
    assert_eq!(demo.value("cam:fov", 4.0), 24.0);
    std::fs::remove_file(folder.path("p/curves/fov.curve")).unwrap();
    eventually(|| demo.value("cam:fov", 4.0) == 0.0);

    for name in ["Glow", "glow", "../../up", "con"] {
        demo.value(name, 0.0);
    }
    eventually(|| folder.ask("get p curves").as_object().unwrap().len() == 6);
    assert_eq!(folder.read("p/curves/glow-2.curve"), "name glow\ntime rows\n");
    assert_eq!(folder.ask("get p curves/-..-up/name"), "../../up");
    drop(demo);
    served.logs(" left");
    let mut again = Demo::connect(served.address);
    eventually(|| again.value("tint.y", 8.0) == 4.0);
}

#[test]
fn rows_and_pauses_go_both_ways_and_are_not_sent_back() {
    let mut served = Served::start(Folder::project(), "");
    let [mut one, mut two] = [(); 2].map(|()| Demo::connect(served.address));
    served.tell("time 2");
    eventually(|| [one.poll().row, two.poll().row] == [Some(32); 2]);
    one.client.set_row(100).unwrap();
    eventually(|| two.poll().row == Some(100));
    served.tell("save");
    eventually(|| one.poll().saves == 1);
    assert_eq!(one.row, Some(32));
    let mut third = RawDemo::connect(served.address, &[]);
    third.send(&[4, 0]);
    eventually(|| one.poll().is_paused == Some(false));
    served.tell("pause\nrow 7\nsave");
    eventually(|| (two.poll().is_paused, two.row, two.saves) == (Some(true), Some(7), 2));
    served.tell("quit");
    assert!(served.child.wait().unwrap().success());
}

#[test]
fn keys_from_a_demo_reach_the_disk_and_other_demos_unless_the_curve_is_locked() {
    let curves = [
        ("held", "locked|time rows|0 5"),
        ("pos", "time rows|0 0 10|8 8 18"),
        ("quiet", "muted|time rows|2 1|4 3"),
    ];
    let mut served = Served::start(Folder::with_curves(&curves), "");
    let (mut raw, mut other) =
        (RawDemo::connect(served.address, &["held", "new"]), Demo::connect(served.address));
    raw.receive_until(&[((0, 0), 5.0)]);
    raw.send(&[set_key(0, 0, 9.0, 0), set_key(0, 3, 9.0, 0), set_key(1, 4, 0.1, 2)].concat());
    while raw.receive() != 1 {}
    raw.receive_until(&[((0, 0), 5.0), ((1, 4), 0.1)]);
    served.logs("`held` is locked");
    eventually(|| other.value("new", 4.0) == 0.1);
    assert_eq!(
        served.folder.ask("get p curves/new/keys"),
        json!([{ "time": 4.0, "value": 0.1, "interpolation": "smooth" }])
    );

    let mut brief = RawDemo::connect(served.address, &["pos.y"]);
    brief.send(&set_key(0, 4, 0.0, 1));
    brief.socket.shutdown(std::net::Shutdown::Write).unwrap();
    eventually(|| served.folder.ask("sample p curve pos --row 4") == json!([[4.0, 0.0]]));

    let mut saver = RawDemo::connect(served.address, &["quiet"]);
    saver.receive_until(&[((0, 0), 1.0)]);
    served.tell("save");
    while saver.receive() != 5 {}
    assert_eq!(
        Vec::from_iter(saver.keys.keys()),
        [&(0, 2), &(0, 4)],
        "muted tracks are saved whole"
    );
    saver.receive_until(&[((0, 0), 1.0)]);
}

/// The error is the HTTP status.
fn browser(address: SocketAddr, origin: &str) -> Result<WebSocket<TcpStream>, u16> {
    let request = ClientRequestBuilder::new(format!("ws://{address}/").parse().unwrap());
    match tungstenite::client(
        request.with_header("Origin", origin),
        TcpStream::connect(address).unwrap(),
    ) {
        Ok((socket, _)) => Ok(socket),
        Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(reply))) => {
            Err(reply.status().as_u16())
        }
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn websocket_serves_local_and_listed_pages_a_command_a_message() {
    let served = Served::start(
        Folder::with_curves(&[("a", "time rows|1 2 step|3 4")]),
        "--origin https://demo.example",
    );
    assert!(served.address.ip().is_loopback() && served.address != served.websocket);
    for (address, origin) in
        [(served.websocket, "http://localhost:8000"), (served.address, "https://demo.example")]
    {
        let mut page = browser(address, origin).unwrap();
        // As jsRocket does, with a name apart from its command.
        for message in [
            Message::text("hello, synctracker!"),
            Message::binary(vec![2, 0, 0, 0, 1]),
            Message::text("a"),
        ] {
            page.send(message).unwrap();
        }
        for expected in [
            b"hello, demo!".to_vec(),
            vec![4, 1],
            vec![3, 0, 0, 0, 0],
            set_key(0, 1, 2.0, 0),
            set_key(0, 3, 4.0, 1),
        ] {
            assert_eq!(page.read().unwrap(), Message::binary(expected));
        }
        page.send(Message::Ping("there?".into())).unwrap();
        assert_eq!(page.read().unwrap(), Message::Pong("there?".into()));
    }
    for address in [served.websocket, served.address] {
        assert_eq!(browser(address, "https://elsewhere.example").err(), Some(403));
    }
    served.logs("its page is from https://elsewhere.example");
}

#[test]
fn a_taken_port_stops_the_server_but_a_taken_websocket_port_does_not() {
    let (taken, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), Folder::project());
    let port = taken.local_addr().unwrap().port();
    folder.fails(&format!("serve p --port {port}"), 1, &format!("port {port} is in use"));
    folder.fails("serve p --port 0 --origin *", 2, "not an origin");
    let served = Served::start(folder, &format!("--websocket-port {port}"));
    served.logs("WebSocket has no port of its own");
    assert_eq!(served.websocket, served.address);
    RawDemo::connect(served.address, &[]);
}

#[test]
fn bad_clients_are_dropped_with_the_reason_and_good_ones_are_still_served() {
    let long: String = (0..100_000).map(|row| format!("|{row} 1")).collect();
    let served = Served::start(
        Folder::with_curves(&[("a", "0 1"), ("long", &format!("time rows{long}"))]),
        "",
    );
    let mut good = Demo::connect(served.address);
    let greeted = |bytes: &[u8]| [GREETING, &get_track("a"), bytes].concat();
    let cases = [
        (vec![], "did not greet within 5 seconds"),
        (greeted(&[3, 0]), "did not finish a message"),
        (b"hello, world".to_vec(), "did not greet as a Rocket demo does"),
        (b"GET / HTTP/1.1\r\n\r\n".to_vec(), "did not open a WebSocket properly"),
        (greeted(&[9]), "command 9"),
        (greeted(&[2, 255, 255, 255, 255]), "1 to 255 bytes, not 4,294,967,295"),
        (greeted(&get_track(&"n".repeat(256))), "1 to 255 bytes, not 256"),
        (greeted(&[2, 0, 0, 0, 1, 255]), "not UTF-8"),
        (greeted(&get_track("a").repeat(4096)), "limit is 4,096 tracks"),
        (greeted(&set_key(1, 0, 1.0, 0)), "track 1, which it has not asked for"),
        (greeted(&set_key(0, 0, f32::NAN, 0)), "not a finite number"),
        (greeted(&set_key(0, 0, 1.0, 4)), "has type 4"),
        (greeted(&get_track("long").repeat(64)), "does not read what it is sent"),
    ];
    let sockets = cases.map(|(bytes, reason)| {
        let mut socket = TcpStream::connect(served.address).unwrap();
        socket.write_all(&bytes).unwrap();
        (socket, reason)
    });
    eventually(|| good.value("a", 0.0) == 1.0);
    for (mut socket, reason) in sockets {
        let dropped = format!("Dropped {}: ", socket.local_addr().unwrap());
        served.logs(&dropped);
        let log = served.folder.read("log");
        assert!(
            log.lines().any(|line| line.contains(&dropped) && line.contains(reason)),
            "{reason}: {log}"
        );
        // This returns only once the server has closed it.
        let _ = socket.read_to_end(&mut Vec::new());
    }
    let crowd: Vec<_> = (0..32).map(|_| TcpStream::connect(served.address).unwrap()).collect();
    served.logs("limit is 32 connections");
    drop(crowd);
    served.folder.write("p/curves/a.curve", "0 2");
    eventually(|| good.value("a", 0.0) == 2.0);
}
