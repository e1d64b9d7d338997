//! `limelight serve`: the Rocket server on an open project, with no window.

use std::io::BufRead;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use limelight_api::{Clock, counted};
use limelight_document::sections::Timeline;
use limelight_rocket::server::{Options, Server};

use super::arguments::Serve;
use super::values::finite;
use super::{answer, tell};
use crate::editor::{Editor, Wake};

/// How often the playhead moves while playing.
const TICK: Duration = Duration::from_millis(10);
/// How soon a save that failed is tried again.
const RETRY: Duration = Duration::from_secs(1);

struct Service {
    editor: Editor,
    server: Server,
    /// Demos have made edits that are not on disk yet.
    is_save_due: bool,
    /// What has been said to be wrong, so that it is said once.
    problems: Vec<String>,
    save_failure: Option<String>,
}

pub fn serve(arguments: Serve) -> Result<()> {
    let (bell, rung) = mpsc::sync_channel(1);
    let wake: Wake = Arc::new(move || bell.try_send(()).unwrap_or_default());
    let mut editor = Editor::open(Arc::new(crate::registry()), &arguments.dir, wake.clone())?;
    editor.session.playing = arguments.play;
    let Serve { port, websocket_port, bind: ip, origin: origins, .. } = arguments;
    let options = Options { ip, port, websocket_port, origins };
    let server = Server::start(&options, wake.clone()).map_err(|why| anyhow!(why))?;
    announce(&server)?;

    let lines = typed_lines(wake);
    let mut service =
        Service { editor, server, is_save_due: false, problems: Vec::new(), save_failure: None };
    let mut last_turn = Instant::now();
    loop {
        let elapsed = std::mem::replace(&mut last_turn, Instant::now()).elapsed();
        service.turn(if service.editor.session.playing { elapsed.as_secs_f64() } else { 0.0 });
        for line in lines.try_iter() {
            if line.trim().eq_ignore_ascii_case("quit") {
                service.take_step();
                service.save();
                return service.save_failure.map_or(Ok(()), |failure| Err(anyhow!(failure)));
            }
            service.obey(&line).unwrap_or_else(|error| tell(format!("error: {error}")));
            service.turn(0.0);
            last_turn = Instant::now();
        }
        let waits =
            [service.editor.session.playing.then_some(TICK), service.is_save_due.then_some(RETRY)];
        let wait = waits.into_iter().chain([service.server.step_due_in()]).flatten().min();
        let _ = rung.recv_timeout(wait.unwrap_or(Duration::MAX));
    }
}

fn announce(server: &Server) -> Result<()> {
    let address = server.address();
    let websocket = server.websocket_address().unwrap_or_else(|why| {
        tell(format!("warning: WebSocket has no port of its own: {why}"));
        address
    });
    if !address.ip().is_loopback() {
        tell("warning: anyone who can reach this computer can read and key the curves");
    }
    answer(format!("Listening on {address}\nWebSocket on {websocket}"))
}

/// The end of standard input only ends these, so that it can run as a service.
fn typed_lines(wake: Wake) -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            sender
                .send(String::from_utf8_lossy(&line).into_owned())
                .into_iter()
                .for_each(|()| wake());
        }
    });
    lines
}

impl Service {
    /// What a frame is to the window.
    fn turn(&mut self, elapsed_s: f64) {
        self.editor.reload_if_changed();
        self.side_with_disk();
        self.update();
        if self.server.step_due_in() == Some(Duration::ZERO) {
            self.take_step();
        }
        if self.is_save_due {
            self.save();
        }
        if self.editor.session.playing {
            self.editor.play(elapsed_s);
        }
        self.report();
    }

    fn update(&mut self) {
        self.editor.session.clock = Clock::Wall;
        self.server.update(self.editor.history.document(), &mut self.editor.session);
    }

    fn take_step(&mut self) {
        if let Some(step) = self.server.take_step(self.editor.document()) {
            match self.editor.edit(&step.label, step.edits) {
                Ok(()) => self.is_save_due = true,
                Err(error) => tell(format!("warning: a demo's edit was refused: {error}")),
            }
            self.editor.history.commit();
        }
        self.update();
    }

    /// There is nobody to ask, and the file is the one that a person edited.
    fn side_with_disk(&mut self) {
        for conflict in &self.editor.conflicts {
            tell(format!(
                "warning: {} changed on disk, which wins over a demo's edit",
                conflict.path
            ));
        }
        if !self.editor.conflicts.is_empty() {
            self.editor.settle(self.editor.conflicts.len(), true);
        }
    }

    fn save(&mut self) {
        let outcome = self.editor.save();
        self.is_save_due = !matches!(outcome, Ok(true));
        let failure = outcome.err().map(|error| format!("not saved: {error:#}"));
        if let Some(failure) = failure.as_ref().filter(|_| failure != self.save_failure) {
            tell(format!("warning: {failure}"));
        }
        self.save_failure = failure;
        // Saving takes in what others wrote.
        self.side_with_disk();
        self.update();
    }

    fn report(&mut self) {
        for news in self.server.take_news() {
            tell(format!("{}{}", if news.is_trouble { "warning: " } else { "" }, news.words));
        }
        let problems: Vec<_> =
            self.editor.problems().into_iter().map(|problem| problem.message).collect();
        for problem in problems.iter().filter(|problem| !self.problems.contains(problem)) {
            tell(format!("warning: {problem}"));
        }
        self.problems = problems;
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let (line, timeline) = (line.to_lowercase(), self.editor.document().settings::<Timeline>());
        let number =
            |text: &str| finite(text).map_err(|expected| anyhow!("{}: {expected}", line.trim()));
        let session = &mut self.editor.session;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["play"] => session.playing = true,
            ["pause"] => session.playing = false,
            ["row", row] => session.time_s = timeline.seconds_at_row(number(row)?),
            ["time", seconds] => session.time_s = number(seconds)?,
            ["save"] => self.server.save_tracks(),
            ["clients"] => {
                let clients = self.server.clients();
                answer(counted(clients.len(), "client"))?;
                for (client, _) in clients {
                    let tracks = counted(client.tracks.len(), "track");
                    answer(format!("{} from {}: {tracks}", client.protocol(), client.peer))?;
                }
            }
            _ => tell(
                "error: the commands are play, pause, row N, time SECONDS, save, clients and quit",
            ),
        }
        Ok(())
    }
}
