//! One tab of Firefox on an X server of its own, driven by its Marionette protocol on loopback.

use crate::common::{Dir, Running, eventually};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

/// No name resolves, so nothing can reach past loopback. Firefox would not use software OpenGL by itself.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("webgl.force-enabled", true);
"#;

pub struct Firefox {
    stream: BufReader<TcpStream>,
    _process: Running,
    _server: Running,
    _profile: Dir,
}

impl Firefox {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1366x768x24"]).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("this test needs Xvfb"));
        let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();

        let profile = Dir::with(&[("user.js", PREFERENCES)]);
        let mut command = Command::new("firefox-esr");
        command.args(["--marionette", "--no-remote", "--kiosk", "--profile"]).arg(profile.path(""));
        command.env("DISPLAY", format!(":{display}")).env("HOME", profile.path(""));
        let process =
            Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("this test needs Firefox"));
        let port = || std::fs::read_to_string(profile.path("MarionetteActivePort")).ok()?.trim().parse::<u16>().ok();
        eventually("Firefox started", || port().is_some());

        let stream = BufReader::new(TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap());
        let mut browser = Self { stream, _process: process, _server: server, _profile: profile };
        browser.receive();
        browser.call("NewSession", json!({}));
        browser
    }

    fn receive(&mut self) -> Json {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        let mut message = vec![0; String::from_utf8_lossy(&length).trim_end_matches(':').parse().unwrap()];
        self.stream.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    #[track_caller]
    pub fn call(&mut self, command: &str, parameters: Json) -> Json {
        let message = json!([0, 1, format!("WebDriver:{command}"), parameters]).to_string();
        write!(self.stream.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "{command}: {}", answer[2]);
        answer[3]["value"].take()
    }

    pub fn open(&mut self, address: &str) {
        self.call("Navigate", json!({ "url": address }));
    }

    #[track_caller]
    pub fn value(&mut self, code: &str) -> Json {
        self.call("ExecuteScript", json!({ "script": format!("return ({code})") }))
    }

    #[track_caller]
    pub fn until(&mut self, code: &str) {
        eventually(code, || self.value(code) == true);
    }

    pub fn press(&mut self, key: &str) {
        let actions = json!([{ "type": "keyDown", "value": key }, { "type": "keyUp", "value": key }]);
        self.call("PerformActions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }));
    }

    pub fn write_shot(&mut self, dir: &Dir, name: &str) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let data = self.call("TakeScreenshot", json!({ "full": false }));
        dir.write(name, BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap());
    }
}
