//! The server, for the window and for `limelight serve` alike.
//!
//! Its owner calls [`Server::update`] and applies [`Server::take_step`], and neither ever waits.
//! Each connection has a thread that reads and one that writes, and one more thread fits curves.

mod connection;
mod feeder;
mod link;
mod listener;
mod origin;
mod requests;
#[cfg(test)]
mod tests;
mod transport;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use limelight_api::Session;
use limelight_document::Document;
use limelight_document::sections::Timeline;
use limelight_sync::protocol::FromDemo;
use limelight_sync::track::TrackKey;

use feeder::Order;
use link::Link;
use listener::Listener;
pub use listener::Options;
pub use origin::parse_origin;
use requests::Requests;
pub use requests::Step;
use transport::Transport;

/// A demo that sends more than this between two updates is made to wait.
const INBOX_EVENTS: usize = 4096;

enum Event {
    Joined { id: u64, peer: SocketAddr, link: Link },
    Said { id: u64, message: FromDemo },
    Left { id: u64, peer: SocketAddr, trouble: Option<String> },
}

#[derive(Clone)]
struct Inbox {
    events: mpsc::SyncSender<Event>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Inbox {
    /// Waits for room.
    fn post(&self, event: Event) {
        self.events.send(event).into_iter().for_each(|()| (self.wake)());
    }

    fn offer(&self, event: Event) {
        self.events.try_send(event).into_iter().for_each(|()| (self.wake)());
    }
}

pub struct Client {
    pub peer: SocketAddr,
    /// In the order that it asked for them.
    pub tracks: Vec<String>,
    link: Link,
}

impl Client {
    pub fn protocol(&self) -> &'static str {
        if self.link.is_websocket { "WebSocket" } else { "TCP" }
    }
}

/// Something to tell the artist.
pub struct News {
    pub is_trouble: bool,
    pub words: String,
}

/// Stops when dropped.
pub struct Server {
    listener: Listener,
    events: mpsc::Receiver<Event>,
    feeder: mpsc::Sender<Order>,
    clients: BTreeMap<u64, Client>,
    transport: Transport,
    requests: Requests,
    has_broken_curve: bool,
    /// The keys among those requests, by client and track.
    keyed: Vec<(u64, usize, TrackKey)>,
    /// The same, for the step that was taken last. They go out with the document that has it.
    confirmations: Vec<(u64, usize, TrackKey)>,
    /// The one that the feeder has.
    document: Option<Document>,
    is_save_due: bool,
    news: Vec<News>,
}

impl Server {
    /// `wake` asks for an update, from any thread. The error says what to do about it.
    pub fn start(options: &Options, wake: Arc<dyn Fn() + Send + Sync>) -> Result<Self, String> {
        let (sender, events) = mpsc::sync_channel(INBOX_EVENTS);
        Ok(Self {
            listener: Listener::open(options, Inbox { events: sender, wake })?,
            events,
            feeder: feeder::spawn(),
            clients: BTreeMap::new(),
            transport: Transport::new(Instant::now()),
            requests: Requests::default(),
            has_broken_curve: false,
            keyed: Vec::new(),
            confirmations: Vec::new(),
            document: None,
            is_save_due: false,
            news: Vec::new(),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Or why its port could not be opened. WebSocket always works at [`Self::address`] too.
    pub fn websocket_address(&self) -> Result<SocketAddr, &str> {
        self.listener.websocket_address.as_ref().copied().map_err(String::as_str)
    }

    /// Oldest first, each with whether it is the clock.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = (&Client, bool)> {
        self.clients.iter().map(|(&id, client)| (client, self.transport.clock() == Some(id)))
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    /// With the next update, has every demo write its `.track` files.
    pub fn save_tracks(&mut self) {
        self.is_save_due = true;
    }

    /// Takes in what demos have said, and tells them what has changed. While a demo is the clock,
    /// this sets the session's time and says so in its `clock`.
    pub fn update(&mut self, document: &Document, session: &mut Session) {
        self.has_broken_curve = session.has_broken_curve;
        let (timeline, now) = (document.settings::<Timeline>(), Instant::now());
        if self.document.as_ref() != Some(document) {
            self.order(Order::Document(document.clone()));
            self.document = Some(document.clone());
        }
        for run in std::mem::take(&mut self.confirmations).chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
        {
            self.order(Order::Keyed(run[0].0, run[0].1, run.iter().map(|own| own.2).collect()));
        }
        self.transport.begin(session, &timeline, now);
        for _ in 0..INBOX_EVENTS {
            let has_room = !self.requests.is_full();
            let Some(event) = has_room.then(|| self.events.try_recv().ok()).flatten() else {
                break;
            };
            self.hear(event, session, &timeline, now);
            self.post();
        }
        self.transport.finish(session, &timeline, now);
        self.post();
        if std::mem::take(&mut self.is_save_due) {
            self.order(Order::SaveTracks);
        }
    }

    /// How long until [`Self::take_step`] is due, if demos have asked for anything.
    pub fn step_due_in(&self) -> Option<Duration> {
        self.requests.due_at().map(|due| due.saturating_duration_since(Instant::now()))
    }

    /// The tracks and keys that demos have asked for. Apply it as an undo step of its own, and then
    /// update, even if there is none.
    pub fn take_step(&mut self, document: &Document) -> Option<Step> {
        let (step, refusals) =
            std::mem::take(&mut self.requests).settle(document, self.has_broken_curve);
        self.news.extend(refusals.into_iter().map(|words| News { is_trouble: true, words }));
        self.confirmations.append(&mut self.keyed);
        self.confirmations.sort_by_key(|own| (own.0, own.1));
        step
    }

    fn order(&self, order: Order) {
        let _ = self.feeder.send(order);
    }

    fn post(&mut self) {
        for (id, message) in self.transport.outbox.drain(..) {
            self.clients.get(&id).into_iter().for_each(|client| client.link.send([message]));
        }
    }

    fn hear(&mut self, event: Event, session: &mut Session, timeline: &Timeline, now: Instant) {
        match event {
            Event::Joined { id, peer, link } => {
                self.order(Order::Join(id, link.clone()));
                let client = Client { peer, tracks: Vec::new(), link };
                let words = format!("{peer} connected by {}", client.protocol());
                self.news.push(News { is_trouble: false, words });
                self.clients.insert(id, client);
                self.transport.join(id, now);
            }
            Event::Left { id, peer, trouble } => {
                self.order(Order::Leave(id));
                self.transport.leave(id);
                let was_client = self.clients.remove(&id).is_some();
                self.news.extend(match trouble {
                    Some(why) => {
                        Some(News { is_trouble: true, words: format!("Dropped {peer}: {why}") })
                    }
                    None => was_client
                        .then(|| News { is_trouble: false, words: format!("{peer} left") }),
                });
            }
            Event::Said { id, message } => match (message, self.clients.get_mut(&id)) {
                (FromDemo::GetTrack(name), Some(client)) => {
                    self.requests.add(&name, None, now);
                    client.tracks.push(name.clone());
                    self.order(Order::Track(id, name));
                }
                (FromDemo::SetKey(track, key), Some(client)) => {
                    self.requests.add(&client.tracks[track], Some(key), now);
                    self.keyed.push((id, track, key));
                }
                (FromDemo::SetRow(row), _) => {
                    self.transport.hear_row(id, row, session, timeline, now)
                }
                (FromDemo::Pause(is_paused), _) => {
                    self.transport.hear_pause(id, is_paused, session, timeline, now)
                }
                (FromDemo::Greeting, _) | (_, None) => {}
            },
        }
    }
}
