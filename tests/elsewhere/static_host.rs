//! The plainest of web hosts, on loopback. It does not even know the type of a `.wasm` file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tiny_http::{Header, Response, Server};

pub struct StaticHost(Arc<Server>);

pub fn unzip(zip: &Path, folder: &Path) {
    zip::ZipArchive::new(File::open(zip).unwrap()).unwrap().extract(folder).unwrap();
}

impl StaticHost {
    pub fn of(folder: PathBuf) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let shared = server.clone();
        std::thread::spawn(move || {
            for request in shared.incoming_requests() {
                let name = request.url().split('?').next().unwrap().trim_start_matches('/');
                let kind = match name.rsplit('.').next() {
                    Some("html") => "text/html",
                    Some("js") => "text/javascript",
                    Some("css") => "text/css",
                    _ => "application/octet-stream",
                };
                let response = match fs::read(folder.join(name)) {
                    Ok(bytes) => Response::from_data(bytes),
                    Err(_) => Response::from_data([]).with_status_code(404),
                };
                _ = request.respond(response.with_header(Header::from_bytes("Content-Type", kind).unwrap()));
            }
        });
        Self(server)
    }

    pub fn address(&self, name: &str) -> String {
        format!("http://{}/{name}", self.0.server_addr())
    }
}

impl Drop for StaticHost {
    fn drop(&mut self) {
        self.0.unblock();
    }
}
