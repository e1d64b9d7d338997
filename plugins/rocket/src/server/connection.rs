//! Listens to one connection, on a thread of its own, until it ends.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use limelight_sync::protocol::{FromDemo, Parser, ToDemo};
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::StatusCode;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

use super::link::{Link, is_timeout};
use super::{Event, Inbox, origin};

/// For the greeting, and for the rest of a message once it has begun.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_WEBSOCKET_BYTES: usize = 1 << 16;
/// Some demos send their row on every frame, even while paused. That is not news.
const REPEAT: Duration = Duration::from_millis(250);

/// The socket, with a time by which the demo must have said what it owes.
struct Wire<'a> {
    socket: &'a TcpStream,
    link: &'a Link,
    deadline: Option<Instant>,
    has_timed_out: bool,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let outcome = match left {
            Some(Duration::ZERO) => Err(io::ErrorKind::TimedOut.into()),
            _ => self.socket.set_read_timeout(left).and_then(|()| self.socket.read(buffer)),
        };
        match outcome {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return self.read(buffer),
            Err(ref error) => self.has_timed_out = is_timeout(error),
            Ok(_) => drop(self.deadline.get_or_insert_with(|| Instant::now() + PATIENCE)),
        }
        outcome
    }
}

/// What WebSocket itself has to say takes its turn among the messages.
impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.link.send_bytes(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps the origin of a page that it turns away.
struct Gate<'a> {
    origins: &'a [String],
    refused: &'a mut Option<String>,
}

impl Callback for Gate<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        // Only browsers send an origin, and any other program could as well use TCP.
        let origins = request.headers().get_all("Origin").into_iter();
        let mut origins = origins.map(|origin| String::from_utf8_lossy(origin.as_bytes()));
        *self.refused =
            origins.find(|own| !origin::is_allowed(own, self.origins)).map(String::from);
        if self.refused.is_none() {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

pub struct Connection {
    id: u64,
    peer: SocketAddr,
    inbox: Inbox,
    parser: Parser,
    last_row: Option<(u32, Instant)>,
}

impl Connection {
    pub fn new(id: u64, peer: SocketAddr, inbox: Inbox) -> Self {
        Self { id, peer, inbox, parser: Parser::default(), last_row: None }
    }

    pub fn run(mut self, socket: &TcpStream, origins: &[String]) {
        let trouble = self.converse(socket, origins).err();
        // A last reply may still be on its way out. The writer's timeout bounds that.
        let _ = socket.shutdown(Shutdown::Read);
        self.inbox.post(Event::Left { id: self.id, peer: self.peer, trouble });
    }

    /// The error says why the demo is dropped. One that leaves is no error.
    fn converse(&mut self, socket: &TcpStream, origins: &[String]) -> Result<(), String> {
        let (deadline, mut first) = (Some(Instant::now() + PATIENCE), [0]);
        // Some systems hand on the listener's own mode.
        let peeked =
            socket.set_nonblocking(false).and_then(|()| socket.set_read_timeout(Some(PATIENCE)));
        if let Err(error) = peeked.and_then(|()| socket.peek(&mut first)) {
            return if is_timeout(&error) { Err(self.lateness()) } else { Ok(()) };
        }
        // An upgrade begins with GET, on either port.
        let link = Link::open(socket, first == *b"G").map_err(|error| error.to_string())?;
        let mut wire = Wire { socket, link: &link, deadline, has_timed_out: false };
        let outcome = if link.is_websocket {
            self.read_websocket(&mut wire, origins)
        } else {
            self.read_tcp(&mut wire)
        };
        match link.cut_because() {
            Some(reason) => Err(reason.into()),
            None if wire.has_timed_out => Err(self.lateness()),
            None => outcome,
        }
    }

    fn lateness(&self) -> String {
        let owed = if self.parser.is_greeted() { "finish a message" } else { "greet" };
        format!("it did not {owed} within {} seconds", PATIENCE.as_secs())
    }

    fn read_tcp(&mut self, wire: &mut Wire) -> Result<(), String> {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = wire.read(&mut buffer) {
            self.take(&buffer[..count], wire)?;
        }
        Ok(())
    }

    fn read_websocket(&mut self, wire: &mut Wire, origins: &[String]) -> Result<(), String> {
        let (limit, mut refused) = (Some(MAX_WEBSOCKET_BYTES), None);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let gate = Gate { origins, refused: &mut refused };
        let accepted = tungstenite::accept_hdr_with_config(wire, gate, Some(config))
            .map_err(|error| error.to_string());
        let mut socket: WebSocket<_> = accepted.map_err(|error| match refused {
            Some(origin) => format!(
                "its page is from {}, which is neither local nor a listed origin",
                format!("{origin:.200}").escape_debug()
            ),
            None => format!("it did not open a WebSocket properly ({error})"),
        })?;
        loop {
            match socket.read() {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                    self.take(&message.into_data(), socket.get_mut())?
                }
                Ok(_) => self.take(&[], socket.get_mut())?,
                Err(Error::ConnectionClosed | Error::AlreadyClosed | Error::Io(_))
                | Err(Error::Protocol(
                    tungstenite::error::ProtocolError::ResetWithoutClosingHandshake,
                )) => return Ok(()),
                Err(error) => return Err(error.to_string()),
            }
        }
    }

    fn take(&mut self, bytes: &[u8], wire: &mut Wire) -> Result<(), String> {
        self.parser.push(bytes);
        while let Some(message) = self.parser.next_message()? {
            if message == FromDemo::Greeting {
                wire.link.send([ToDemo::Greeting]);
                self.inbox.post(Event::Joined {
                    id: self.id,
                    peer: self.peer,
                    link: wire.link.clone(),
                });
            } else if !self.is_repeat(&message) {
                self.inbox.post(Event::Said { id: self.id, message });
            }
            wire.deadline = Some(Instant::now() + PATIENCE);
        }
        wire.deadline = wire.deadline.filter(|_| !self.parser.is_at_rest());
        Ok(())
    }

    fn is_repeat(&mut self, message: &FromDemo) -> bool {
        let &FromDemo::SetRow(row) = message else { return false };
        let last = self.last_row.replace((row, Instant::now()));
        last.is_some_and(|(last, at)| last == row && at.elapsed() < REPEAT)
    }
}
