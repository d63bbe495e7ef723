//! The plainest of web hosts, on loopback. It does not even know the type of a `.wasm` file.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

/// It serves until the tests end.
pub struct StaticHost(SocketAddr);

pub fn unzip(zip: &Path, folder: &Path) {
    zip::ZipArchive::new(File::open(zip).unwrap()).unwrap().extract(folder).unwrap();
}

impl StaticHost {
    pub fn of(folder: PathBuf) -> Self {
        let answer = move |uri: Uri| {
            let name = uri.path().trim_start_matches('/');
            let kind = match name.rsplit('.').next() {
                Some("html") => "text/html",
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                _ => "application/octet-stream",
            };
            let file = fs::read(folder.join(name)).map_err(|_| StatusCode::NOT_FOUND);
            std::future::ready(([(CONTENT_TYPE, kind)], file))
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let host = Self(listener.local_addr().unwrap());
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                axum::serve(listener, axum::Router::new().fallback(answer)).await
            })
        });
        host
    }

    pub fn address(&self, name: &str) -> String {
        format!("http://{}/{name}", self.0)
    }
}
