//! The way out to one demo. Sending never waits: a thread of its own does the writing.

use std::io::{self, ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use limelight_sync::protocol::ToDemo;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

/// Room for the largest track twice over.
const MAX_BACKLOG_BYTES: usize = 32 << 20;
const LONGEST_STALL: Duration = Duration::from_secs(10);
/// The C client gives up on a message that arrives in two pieces, so each write fits one packet.
const PACKET_BYTES: usize = 1200;
const TOO_SLOW: &str = "it does not read what it is sent";

#[derive(Clone)]
pub struct Link {
    pub is_websocket: bool,
    packets: mpsc::Sender<Vec<u8>>,
    line: Arc<Line>,
}

struct Line {
    socket: TcpStream,
    backlog_bytes: AtomicUsize,
    cut_because: OnceLock<&'static str>,
}

impl Line {
    fn cut(&self, reason: &'static str) {
        self.cut_because.get_or_init(|| reason);
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    fn write_out(&self, packets: mpsc::Receiver<Vec<u8>>) {
        for packet in packets {
            match (&self.socket).write_all(&packet) {
                Ok(()) => drop(self.backlog_bytes.fetch_sub(packet.len(), Ordering::Relaxed)),
                Err(error) if is_timeout(&error) => return self.cut(TOO_SLOW),
                // The demo has gone, which its reader finds out after its last messages.
                Err(_) => return,
            }
        }
    }
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

impl Link {
    pub fn open(socket: &TcpStream, is_websocket: bool) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_write_timeout(Some(LONGEST_STALL))?;
        let (packets, queue) = mpsc::channel();
        let line = Arc::new(Line {
            socket: socket.try_clone()?,
            backlog_bytes: AtomicUsize::new(0),
            cut_because: OnceLock::new(),
        });
        let writer = line.clone();
        std::thread::Builder::new().spawn(move || writer.write_out(queue))?;
        Ok(Self { is_websocket, packets, line })
    }

    pub fn send(&self, messages: impl IntoIterator<Item = ToDemo>) {
        let mut packet = Vec::new();
        for message in messages.into_iter().take_while(|_| self.cut_because().is_none()) {
            if self.is_websocket {
                let frame = Frame::message(message.to_bytes(), OpCode::Data(Data::Binary), true);
                frame.format(&mut packet).expect("a Vec takes any bytes");
            } else {
                packet.extend(message.to_bytes());
            }
            if packet.len() >= PACKET_BYTES {
                self.send_bytes(std::mem::take(&mut packet));
            }
        }
        if !packet.is_empty() {
            self.send_bytes(packet);
        }
    }

    pub fn send_bytes(&self, bytes: Vec<u8>) {
        if self.line.backlog_bytes.fetch_add(bytes.len(), Ordering::Relaxed) > MAX_BACKLOG_BYTES {
            self.line.cut(TOO_SLOW);
        } else {
            let _ = self.packets.send(bytes);
        }
    }

    /// Why the connection was cut from this side, if it was.
    pub fn cut_because(&self) -> Option<&'static str> {
        self.line.cut_because.get().copied()
    }
}
