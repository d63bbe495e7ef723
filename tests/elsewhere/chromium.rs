//! A headless Chromium, driven by the DevTools protocol over a pipe.
#![allow(dead_code, reason = "the benchmark uses a part")]

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

const FLAGS: &str = "--headless --remote-debugging-pipe --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic \
    --no-proxy-server --disable-dev-shm-usage --mute-audio";
/// No name resolves, so nothing can reach past loopback.
const NO_HOSTS: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

pub struct Chromium {
    process: Child,
    messages: Receiver<Json>,
    last_id: u64,
    session: Option<Json>,
    /// All that the tab has reported since the last [`open`](Self::open).
    events: Vec<Json>,
    _profile: tempfile::TempDir,
    /// Software WebGL takes every core, so the tests go one at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Chromium {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let profile = tempfile::tempdir().unwrap();
        // Chromium wants the pipe on descriptors 3 and 4, and as root it will not start with its sandbox.
        let launch = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec chromium "$@" 3<&0 4>&1 >/dev/null"#;
        let mut command = Command::new("sh");
        command.args(["-c", launch, "sh", NO_HOSTS]).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display())).arg("about:blank");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();

        let (sender, messages) = channel();
        let pipe = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            for message in pipe.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap_or(Json::Null));
            }
        });
        let mut browser =
            Self { process, messages, last_id: 0, session: None, events: Vec::new(), _profile: profile, _turn: turn };
        browser.new_tab();
        browser
    }

    /// Turns to another tab of the same profile, and gives the one that it leaves.
    pub fn new_tab(&mut self) -> Option<Json> {
        let left = self.session.take();
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = self.call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }));
        self.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Network"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        left
    }

    /// Gives the one that it leaves.
    pub fn turn_to(&mut self, tab: Option<Json>) -> Option<Json> {
        let left = std::mem::replace(&mut self.session, tab);
        self.call("Page.bringToFront", json!({}));
        left
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Json) -> Json {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").expect("these tests need Chromium");
        let started = Instant::now();
        loop {
            let message = self.messages.recv_timeout(PATIENCE.saturating_sub(started.elapsed()));
            let mut message = message
                .ok()
                .filter(|_| started.elapsed() < PATIENCE)
                .unwrap_or_else(|| panic!("{request} got no answer"));
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {}", message["error"]);
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn open(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": "about:blank" }));
        self.events.clear();
        self.call("Page.navigate", json!({ "url": address }));
    }

    pub fn events(&mut self, method: &str) -> Vec<Json> {
        self.events.extend(self.messages.try_iter());
        self.events.iter().filter(|event| event["method"] == method).map(|event| event["params"].clone()).collect()
    }

    /// The lines of one kind on the console, such as `log`, `info` or `error`.
    pub fn console(&mut self, kind: &str) -> Vec<String> {
        let calls = self.events("Runtime.consoleAPICalled").into_iter().filter(|call| call["type"] == kind);
        calls.map(|call| call["args"][0]["value"].as_str().unwrap_or_default().to_owned()).collect()
    }

    /// The value of some JavaScript in the frame that was loaded last.
    #[track_caller]
    pub fn value(&mut self, code: &str) -> Json {
        let contexts = self.events("Runtime.executionContextCreated");
        let context = contexts.last().map(|created| created["context"]["id"].clone());
        self.value_in(context, code)
    }

    /// The same in the outermost page.
    #[track_caller]
    pub fn outer_value(&mut self, code: &str) -> Json {
        self.value_in(None, code)
    }

    #[track_caller]
    fn value_in(&mut self, context: Option<Json>, code: &str) -> Json {
        let mut params = json!({ "expression": code, "returnByValue": true, "awaitPromise": true });
        if let Some(context) = context {
            params["contextId"] = context;
        }
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{code}: {}", answer["exceptionDetails"]);
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            if started.elapsed() > PATIENCE {
                let thrown = self.events("Runtime.exceptionThrown");
                let (errors, last) = (self.console("error"), self.console("info").pop());
                panic!("it never came to pass that {what}\n{errors:?}\n{thrown:?}\n{last:?}");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Has the page play a replay, and gives what it printed.
    #[track_caller]
    pub fn verify(&mut self, page: &str, replay: &str) -> Json {
        self.open(&format!("{page}?verify={replay}"));
        self.until("the replay was played", |tab| !tab.console("log").is_empty() || !tab.console("error").is_empty());
        assert_eq!(self.console("error"), [""; 0]);
        let [line] = &self.console("log")[..] else { panic!("there was more than one line") };
        serde_json::from_str(line).unwrap()
    }
}

impl Drop for Chromium {
    /// It quits when its pipe closes, and then leaves no helper behind.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let started = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && started.elapsed() < Duration::from_secs(10) {
            std::thread::sleep(Duration::from_millis(10));
        }
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
