//! Demos to connect, and `limelight serve` to connect them to.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use rust_rocket::client::{Event, RocketClient};

use crate::support::*;

pub const GREETING: &[u8] = b"hello, synctracker!";

/// The project `p`, served on ports that the system picks.
pub struct Served {
    pub folder: Folder,
    pub address: SocketAddr,
    pub websocket: SocketAddr,
    pub child: Child,
}

impl Served {
    pub fn start(folder: Folder, flags: &str) -> Self {
        let log = std::fs::File::create(folder.path("log")).unwrap();
        let mut command = folder.command(&format!("serve p --port 0 {flags}"));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut address =
            || lines.next().unwrap().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        Self { address: address(), websocket: address(), folder, child }
    }

    pub fn tell(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    pub fn logs(&self, words: &str) {
        eventually(|| self.folder.read("log").contains(words));
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// rust-rocket, and what it was last told.
pub struct Demo {
    pub client: RocketClient,
    pub row: Option<u32>,
    pub is_paused: Option<bool>,
    pub saves: usize,
}

impl Demo {
    pub fn connect(address: SocketAddr) -> Self {
        Self {
            client: RocketClient::connect(address).unwrap(),
            row: None,
            is_paused: None,
            saves: 0,
        }
    }

    pub fn poll(&mut self) -> &mut Self {
        while let Some(event) = self.client.poll_events().unwrap() {
            match event {
                Event::SetRow(row) => self.row = Some(row),
                Event::Pause(is_paused) => self.is_paused = Some(is_paused),
                Event::SaveTracks => self.saves += 1,
            }
        }
        self
    }

    pub fn value(&mut self, name: &str, row: f32) -> f32 {
        self.poll().client.get_track_mut(name).unwrap().get_value(row)
    }
}

pub fn get_track(name: &str) -> Vec<u8> {
    [&[2][..], &(name.len() as u32).to_be_bytes(), name.as_bytes()].concat()
}

pub fn set_key(track: u32, row: u32, value: f32, kind: u8) -> Vec<u8> {
    [&[0][..], &track.to_be_bytes(), &row.to_be_bytes(), &value.to_be_bytes(), &[kind]].concat()
}

/// A client that can also set keys, and is as strict as the C one.
pub struct RawDemo {
    pub socket: TcpStream,
    /// By track and row.
    pub keys: BTreeMap<(u32, u32), (f32, u8)>,
}

impl RawDemo {
    pub fn connect(address: SocketAddr, tracks: &[&str]) -> Self {
        let mut demo = Self { socket: TcpStream::connect(address).unwrap(), keys: BTreeMap::new() };
        demo.socket.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        demo.send(GREETING);
        assert_eq!(&demo.take(), b"hello, demo!");
        demo.send(&tracks.iter().flat_map(|name| get_track(name)).collect::<Vec<_>>());
        demo
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.socket.write_all(bytes).unwrap();
    }

    fn take<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.socket.read_exact(&mut bytes).unwrap();
        bytes
    }

    /// Waits for one message, and returns its command.
    pub fn receive(&mut self) -> u8 {
        let [command] = self.take();
        let mut place = || (u32::from_be_bytes(self.take()), u32::from_be_bytes(self.take()));
        match command {
            0 => {
                let (place, value, [kind]) =
                    (place(), f32::from_be_bytes(self.take()), self.take());
                assert!(kind <= 3);
                self.keys.insert(place, (value, kind));
            }
            1 => {
                let place = place();
                self.keys.remove(&place).expect("it is told to delete only keys that it has");
            }
            3 => drop(self.take::<4>()),
            4 => drop(self.take::<1>()),
            _ => assert_eq!(command, 5),
        }
        command
    }

    pub fn receive_until(&mut self, keys: &[((u32, u32), f32)]) {
        while !self.keys.iter().map(|(place, key)| (*place, key.0)).eq(keys.iter().copied()) {
            self.receive();
        }
    }
}
