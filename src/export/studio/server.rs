//! Serves the studio on a folder, to a browser on this machine. `web/studio/folder-store.js` is the other side.
//!
//! Every request for the packs' files needs the token in `project.json`, which a page of another site cannot read. No
//! request is kept waiting, since a browser opens only six connections for all its tabs.

use super::folder::{Folder, version_of};
use super::{PROJECT, project};
use crate::export::site::{PAGE, Site};
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Identity, Packs, Watch};
use crate::system::random_number;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, HOST, IF_MATCH, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const TOKEN: &str = "moonbox-token";
/// How soon an interrupt is noticed.
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

struct Served {
    site: Site,
    token: String,
    folder: Mutex<Folder>,
}

type Shared = State<Arc<Served>>;

impl Served {
    fn folder(&self) -> MutexGuard<'_, Folder> {
        self.folder.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Refusal(io::Error);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let is_missing = self.0.kind() == io::ErrorKind::NotFound;
        let status = if is_missing { StatusCode::NOT_FOUND } else { StatusCode::UNPROCESSABLE_ENTITY };
        (status, self.0.to_string()).into_response()
    }
}

/// A stranger's page could otherwise read the token, by having its own name lead to this machine.
async fn only_as_loopback(request: Request, next: Next) -> Response {
    let name = request.headers().get(HOST).and_then(|host| host.to_str().ok()?.split(':').next());
    if !name.is_some_and(|name| name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) {
        return (StatusCode::FORBIDDEN, "this server answers only as 127.0.0.1 or localhost").into_response();
    }
    let headers = [(CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (X_FRAME_OPTIONS, "SAMEORIGIN")];
    (headers, next.run(request).await).into_response()
}

async fn only_with_token(State(served): Shared, request: Request, next: Next) -> Response {
    if request.headers().get(TOKEN).is_none_or(|token| *token != served.token) {
        return (StatusCode::FORBIDDEN, "only the page of this server may ask that").into_response();
    }
    next.run(request).await
}

async fn file_of_site(State(served): Shared, uri: Uri) -> Result<impl IntoResponse, Refusal> {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or(PAGE);
    let bytes = served.site.0.get(name).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("css") => "text/css",
        Some("png") => "image/png",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    Ok(([(CONTENT_TYPE, content_type)], bytes.clone()))
}

async fn list(State(served): Shared) -> Result<String, Refusal> {
    Ok(served.folder().listing()?.to_string())
}

async fn read(State(served): Shared, Path(path): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let bytes = served.folder().read(&path)?;
    Ok(([(ETAG, version_of(&bytes))], bytes.to_vec()))
}

async fn replace(
    State(served): Shared,
    Path(path): Path<String>,
    method: Method,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Refusal> {
    let expected = headers.get(IF_MATCH).and_then(|version| version.to_str().ok());
    let bytes = (method == Method::PUT).then_some(&body[..]);
    if served.folder().replace(&path, expected, bytes)? {
        Ok([(ETAG, version_of(&body))].into_response())
    } else {
        Ok(StatusCode::PRECONDITION_FAILED.into_response())
    }
}

pub struct Server {
    listener: TcpListener,
    served: Arc<Served>,
}

impl Server {
    /// Listens on the first of the `ports` that is free. Port 0 stands for any.
    pub fn open(packs: Packs, ports: &[u16], watch: Watch) -> Result<Self, Fault> {
        let (folder, game) = Folder::open(packs, watch)?;
        let content = game.as_ref().map(|game| &game.content);
        let title = content.map_or("Moonbox", |content| &content.game.title);
        let identity = Identity::of_export(folder.game().id(), folder.game().name(), folder.game().label());

        let token = format!("{:016x}{:016x}", random_number(), random_number());
        let mut project = project(title, &identity);
        project["token"] = token.clone().into();
        // Two copies of a game have one id.
        let origin = std::path::absolute(folder.game().label()).unwrap_or_default();
        project["folder"] = version_of(origin.as_os_str().as_encoded_bytes()).into();
        let mut site = Site::of_studio(title, content.and_then(|content| content.icon()))?;
        site.0.insert(PROJECT.to_owned(), project.to_string().into_bytes());

        let addresses: Vec<SocketAddr> = ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&addresses[..])
            .map_err(|error| Fault::new(format!("cannot listen on port {}: {error}", ports[0])))?;
        Ok(Self { listener, served: Arc::new(Served { site, token, folder: Mutex::new(folder) }) })
    }

    pub fn address(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.listener.local_addr()?))
    }

    pub fn run(self, goes_on: impl Fn() -> bool) -> io::Result<()> {
        let router = Router::new()
            .route("/files", get(list))
            .route("/files/{*path}", get(read).put(replace).delete(replace))
            .route_layer(from_fn_with_state(self.served.clone(), only_with_token))
            .fallback(get(file_of_site))
            .layer(from_fn(only_as_loopback))
            .layer(DefaultBodyLimit::max(limits::ASSET_BYTES))
            .with_state(self.served);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).into_future());
            while goes_on() {
                tokio::time::sleep(LOOK_INTERVAL).await;
            }
            Ok(())
        })
    }
}
