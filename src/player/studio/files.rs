//! The player's copy of the page's files. A path begins with the name of its pack.

use crate::limits;
use crate::pack::{Bytes, Export, Identity, Packs};
use crate::system::page;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Changes {
    /// The game first.
    packs: Vec<String>,
    /// Those that are new, different or gone.
    paths: Vec<String>,
    /// The page has only their names.
    too_large: Vec<String>,
}

pub struct Files {
    identity: Option<Identity>,
    pack_names: Vec<String>,
    by_path: BTreeMap<String, Bytes>,
}

impl Files {
    pub fn new(identity: Option<Identity>) -> Self {
        Self { identity, pack_names: Vec::new(), by_path: BTreeMap::new() }
    }

    /// Says whether anything has changed.
    pub fn follow_page(&mut self) -> bool {
        let Some(Changes { packs, paths, too_large }) = page::ask_for_json("changes") else { return false };
        self.pack_names = packs;
        // A script that uses such a file is told of the limit, as it is elsewhere.
        let mut past_the_limit: Option<Bytes> = None;
        for path in paths {
            let bytes = if too_large.contains(&path) {
                Some(past_the_limit.get_or_insert_with(|| vec![0; limits::ASSET_BYTES + 1].into()).clone())
            } else {
                page::ask(&format!("file {path}"), &[]).map(Bytes::from)
            };
            match bytes {
                Some(bytes) => self.by_path.insert(path, bytes),
                None => self.by_path.remove(&path),
            };
        }
        true
    }

    /// By their paths inside the pack.
    pub fn of_pack(&self, name: &str) -> Vec<(String, Bytes)> {
        let folder = format!("{name}/");
        let own = |(path, bytes): (&String, &Bytes)| Some((path.strip_prefix(&folder)?.to_owned(), bytes.clone()));
        self.by_path.iter().filter_map(own).collect()
    }

    pub fn packs(&self) -> Packs {
        let packs = Packs::sharing(self.pack_names.iter().map(|name| (name.as_str(), self.of_pack(name))));
        Packs { export: self.identity.clone().map(Export::still_changing), ..packs }
    }
}
