//! The whole Rocket server, on a loopback port that the system picks.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;

use limelight_api::{Registry, Session};
use limelight_document::Document;
use limelight_document::sections::{Binding, CurveFile, Timeline};
use limelight_rocket::server::{Options, Server};

/// The server looks for connections only now and then, so they are made before they are needed.
const WAITING: usize = 12;

struct Bench {
    server: Server,
    empty: Document,
    waiting: VecDeque<TcpStream>,
}

thread_local! {
    static BENCH: RefCell<Bench> = RefCell::new(Bench::new());
}

/// All that one demo sends, by TCP or WebSocket, before it hangs up.
pub fn server(bytes: &[u8]) {
    BENCH.with_borrow_mut(|bench| bench.hear(bytes));
}

impl Bench {
    fn new() -> Self {
        let sections = |registry: &mut Registry| {
            registry.section::<Timeline>();
            registry.section::<CurveFile>();
            registry.section::<Binding>();
        };
        let empty = Registry::new(&[sections, limelight_rocket::register]).new_document(None);
        let options = Options { port: 0, websocket_port: Some(0), ..Options::default() };
        let server = Server::start(&options, Arc::new(|| {})).expect("a loopback port is free");
        Self { server, empty, waiting: VecDeque::new() }
    }

    fn hear(&mut self, bytes: &[u8]) {
        while self.waiting.len() < WAITING {
            self.waiting
                .push_back(TcpStream::connect(self.server.address()).expect("it still listens"));
        }
        let Some(mut socket) = self.waiting.pop_front() else { return };
        // It may hang up first.
        let _ = socket.write_all(bytes).and_then(|()| socket.shutdown(Shutdown::Write));
        socket.set_nonblocking(true).expect("the socket is open");
        let (mut document, mut session, mut is_open) =
            (self.empty.clone(), Session::default(), true);
        while is_open || self.server.clients().len() > 0 {
            is_open = socket
                .read(&mut [0; 4096])
                .map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0);
            self.server.update(&document, &mut session);
            if let Some(step) = self.server.take_step(&document) {
                document = document.apply(&step.edits).expect("a demo's edits are valid");
            }
            assert!(session.time_s.is_finite());
            std::thread::yield_now();
        }
        self.server.take_news();
    }
}
