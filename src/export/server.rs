//! Serves a game to a browser on this machine, and each new version of it as it is saved.
//!
//! The page asks for `/after/STAMP`, with the stamp of the version that it has. The answer waits until there is another.

use super::names;
use super::site::{PAGE, Site};
use crate::content::Release;
use crate::digest::Digest;
use crate::fault::{Fault, Faults};
use crate::pack::{Identity, Packs, Reading, Sources, Watch, Watcher};
use crate::player::Bundle;
use crate::runtime::Game;
use crate::system::Log;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tiny_http::{Header, Request, Response};

/// How long a save may wait to be noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

const OK: u16 = 200;
const FORBIDDEN: u16 = 403;
const NOT_FOUND: u16 = 404;
/// The files could not be read, and the body says why.
const UNREADABLE: u16 = 422;

/// The game as it was at one moment.
struct Version {
    status: u16,
    body: Vec<u8>,
    stamp: String,
    /// The files that differ from the version before, as JSON in base 64, which a header can hold.
    changed: String,
}

/// Loading tells which assets are used. A game that fails to load is sent too, so that the page shows its error.
fn load(reading: &Reading) -> Result<Game, Faults> {
    let game = reading.clone().and_then(|sources| Game::unstarted(&sources, true));
    if let Err(faults) = &game {
        Log::terminal().write(faults);
    }
    game
}

/// It has every script, since a load that has failed does not tell which are needed.
fn bundle_of(sources: &Sources) -> Bundle {
    let identity = Identity::of_export(sources.game_id(), sources.game_name(), sources.game_label());
    Bundle {
        data_folders: names::of_data(&identity),
        release: Release::EVERYTHING,
        export: sources.as_export(identity),
        packs: sources.packed(&vec![true; sources.scripts.len()]),
    }
}

impl Version {
    /// Call it after [`load`].
    fn of(reading: &Reading, changed: &[String]) -> Self {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let (status, body) = match reading {
            Ok(sources) => (OK, bundle_of(sources).to_bytes()),
            Err(faults) => (UNREADABLE, faults.to_string().into_bytes()),
        };
        let some_files = &changed[..changed.len().min(20)];
        let changed = BASE64_STANDARD.encode(serde_json::json!(some_files).to_string());
        Self { status, stamp: format!("{:016x}", Digest::of(0, &body)), body, changed }
    }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}

/// A page that has gone away is no concern of the server's, and one that reads slowly must not hold up the others.
fn respond(request: Request, status: u16, body: &[u8], headers: &[(&str, &str)]) {
    let mut response = Response::from_data(body).with_status_code(status);
    for &(name, value) in headers.iter().chain([&("Cache-Control", "no-store")]) {
        response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    std::thread::spawn(move || _ = request.respond(response));
}

/// A stranger's page could otherwise read the game, by having its own name lead to this machine.
fn is_addressed_to_loopback(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let name = host.and_then(|header| header.value.as_str().split(':').next());
    name.is_some_and(|name| name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
}

pub struct Server {
    http: tiny_http::Server,
    site: Site,
    watcher: Watcher,
    newest: Version,
    /// From pages that have the newest version.
    waiting: Vec<Request>,
}

impl Server {
    /// Listens on the first of the `ports` that is free. Port 0 stands for any.
    pub fn open(packs: Packs, ports: &[u16], watch: Watch) -> Result<Self, Fault> {
        let reading = Sources::read(&packs).map(Arc::new);
        let game = load(&reading);
        let content = game.as_ref().ok().map(|game| &game.content);
        let title = content.map_or("Moonbox", |content| &content.game.title);
        let site = Site::new(title, content.and_then(|content| content.icon()), None, true)?;

        let addresses: Vec<std::net::SocketAddr> =
            ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let http = tiny_http::Server::http(&addresses[..])
            .map_err(|error| Fault::new(format!("cannot listen on port {}: {error}", ports[0])))?;
        let newest = Version::of(&reading, &[]);
        Ok(Self { http, site, newest, watcher: Watcher::start(packs, reading, watch), waiting: Vec::new() })
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.http.server_addr())
    }

    pub fn run(mut self, goes_on: impl Fn() -> bool) {
        let mut last_look = Instant::now();
        while goes_on() {
            if let Ok(Some(request)) = self.http.recv_timeout(POLL_INTERVAL) {
                self.answer(request);
            }
            let elapsed = std::mem::replace(&mut last_look, Instant::now()).elapsed();
            let Some(change) = self.watcher.change(elapsed) else { continue };
            if load(&change.sources).is_ok() {
                Log::terminal().write(format!("reloaded {}", change.files.join(", ")));
            }
            self.newest = Version::of(&change.sources, &change.files);
            for request in std::mem::take(&mut self.waiting) {
                self.answer(request);
            }
        }
    }

    fn answer(&mut self, request: Request) {
        if !is_addressed_to_loopback(&request) {
            return respond(request, FORBIDDEN, b"this server answers only as 127.0.0.1 or localhost", &[]);
        }
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/').to_owned();
        let Version { status, body, stamp, changed } = &self.newest;
        match path.strip_prefix("after/") {
            Some(known) if known == stamp => self.waiting.push(request),
            Some(_) => respond(request, *status, body, &[("Moonbox-Stamp", stamp), ("Moonbox-Changed", changed)]),
            None => {
                let name = if path.is_empty() { PAGE } else { &path };
                match self.site.0.get(name) {
                    Some(file) => respond(request, OK, file, &[("Content-Type", content_type(name))]),
                    None => respond(request, NOT_FOUND, b"there is no such file", &[]),
                }
            }
        }
    }
}
