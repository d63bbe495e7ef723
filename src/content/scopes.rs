//! Which declaration a name means, when several packs have one of that name.
//!
//! A name that only one pack declares is stored as it is written, and means the same everywhere. A *shared* name is
//! stored as `pack:name`, and its short form goes by who asks.

use crate::fault::{Fault, shorten};
use crate::pack::Sources;
use crate::values::{Checked, Data, Place, Scalar};
use rustc_hash::FxHashMap;

/// What a declaration declares. Each has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declare {
    Game,
    Entity,
    Sprite,
    Sound,
    Spawner,
    Tilemap,
    Scene,
    Goal,
    Particles,
    Font,
    Effect,
    Patch,
    Collide,
}

/// What `patch` writes before the name of anything but a type, and what messages call it.
pub const PREFIXES: [(Declare, &str); 9] = [
    (Declare::Sprite, "sprite"),
    (Declare::Sound, "sound"),
    (Declare::Spawner, "spawner"),
    (Declare::Tilemap, "tilemap"),
    (Declare::Scene, "scene"),
    (Declare::Goal, "goal"),
    (Declare::Particles, "particles"),
    (Declare::Font, "font"),
    (Declare::Effect, "effect"),
];

impl Declare {
    pub fn prefix(self) -> Option<&'static str> {
        PREFIXES.iter().find(|(what, _)| *what == self).map(|&(_, prefix)| prefix)
    }
}

/// Whoever gives a name.
pub trait Asker: Copy {
    /// The scripts that it may have come from, the nearest first.
    fn scripts(self) -> impl Iterator<Item = u32>;
}

/// A tool or the command line, which belongs to no pack.
#[derive(Clone, Copy)]
pub struct Outsider;

impl Asker for Outsider {
    fn scripts(self) -> impl Iterator<Item = u32> {
        std::iter::empty()
    }
}

impl Asker for &Place {
    fn scripts(self) -> impl Iterator<Item = u32> {
        (self.pos.line > 0).then_some(self.pos.script).into_iter().chain(self.loaded_by)
    }
}

struct Owner {
    what: Declare,
    pack: usize,
    /// As `pack:name`.
    full_name: String,
    is_shared: bool,
}

#[derive(Default)]
pub struct Scopes {
    /// By the names as they were declared.
    owners: FxHashMap<String, Vec<Owner>>,
    pack_of_script: Vec<usize>,
    /// For each pack, all that it requires, also by way of others.
    required: Vec<Vec<usize>>,
    has_shared_names: bool,
}

impl Scopes {
    /// Takes each declaration with its pack. A name of the game is never shared, so to declare it again stays an error.
    pub fn new<'a>(declared: impl Iterator<Item = (Declare, &'a str, usize)>, sources: &Sources) -> Self {
        let mut scopes = Self {
            pack_of_script: sources.scripts.iter().map(|script| script.pack).collect(),
            required: (0..sources.pack_names().count()).map(|pack| sources.packs_required_by(pack)).collect(),
            ..Self::default()
        };
        for (what, name, pack) in declared {
            let owners = scopes.owners.entry(name.to_owned()).or_default();
            if !owners.iter().any(|owner| (owner.what, owner.pack) == (what, pack)) {
                let full_name = format!("{}:{name}", sources.pack_name(pack));
                owners.push(Owner { what, pack, full_name, is_shared: false });
            }
        }
        for owners in scopes.owners.values_mut() {
            for index in 0..owners.len() {
                let packs = || owners.iter().filter(|other| other.what == owners[index].what).map(|other| other.pack);
                let is_shared = packs().count() > 1 && packs().all(|pack| pack != sources.game_pack());
                owners[index].is_shared = is_shared;
                scopes.has_shared_names |= is_shared;
            }
        }
        scopes
    }

    fn owners_of(&self, what: Declare, name: &str) -> impl Iterator<Item = &Owner> + Clone {
        self.owners.get(name).into_iter().flatten().filter(move |owner| owner.what == what)
    }

    /// What a pack's own declaration is stored as.
    pub fn stored_name<'a>(&'a self, what: Declare, name: &'a str, pack: usize) -> &'a str {
        let own = self.owners_of(what, name).find(|owner| owner.pack == pack && owner.is_shared);
        own.map_or(name, |owner| &owner.full_name)
    }

    /// The asker's own, or else that of the one pack that it requires. A script that knows of none may be a helper
    /// that another pack has called.
    fn meant_by(&self, what: Declare, name: &str, asker: impl Asker) -> Option<&Owner> {
        let owners = self.owners_of(what, name);
        for pack in asker.scripts().filter_map(|script| self.pack_of_script.get(script as usize)) {
            if let Some(own) = owners.clone().find(|owner| owner.pack == *pack) {
                return Some(own);
            }
            let mut known = owners.clone().filter(|owner| self.required[*pack].contains(&owner.pack));
            if let Some(first) = known.next() {
                return known.next().is_none().then_some(first);
            }
        }
        None
    }

    /// The stored form of a name, or the name itself if nothing is declared under it.
    pub fn resolve<'a>(&'a self, what: Declare, name: &'a str, asker: impl Asker) -> Result<&'a str, Fault> {
        if let Some((_, short)) = name.split_once(':')
            && let Some(owner) = self.owners_of(what, short).find(|owner| owner.full_name == name)
        {
            return Ok(if owner.is_shared { name } else { short });
        }
        let sharers = self.owners_of(what, name).filter(|owner| owner.is_shared);
        if sharers.clone().next().is_none() {
            return Ok(name);
        }
        self.meant_by(what, name, asker).map(|owner| owner.full_name.as_str()).ok_or_else(|| {
            let choices: Vec<String> = sharers.map(|owner| format!("`{}`", owner.full_name)).collect();
            let fault = Fault::new(format!("several mods declare `{}`", shorten(name, 80))).about(name);
            fault.with_help(format!("say whose is meant: {}", shorten(&choices.join(" or "), 300)))
        })
    }

    /// The stored form of a value that names one of `known`. Any other value is left for its own check to refuse.
    #[inline]
    pub fn stored<'a, S: AsRef<str>>(
        &'a self,
        what: Declare,
        known: &[S],
        value: Scalar<'a>,
        asker: impl Asker,
    ) -> Result<Scalar<'a>, Fault> {
        match value {
            // A layer may be called `pack:name` too.
            Scalar::Text(name) if self.may_differ(name) && known.iter().all(|known| known.as_ref() != name) => {
                self.resolve(what, name, asker).map(Scalar::Text)
            }
            _ => Ok(value),
        }
    }

    #[inline]
    fn may_differ(&self, name: &str) -> bool {
        self.has_shared_names || name.contains(':')
    }

    /// The place of a name among `known`, which are stored names.
    #[inline]
    pub fn find<S: AsRef<str>>(
        &self,
        what: Declare,
        known: &[S],
        value: Scalar,
        asker: impl Asker,
    ) -> Result<usize, Fault> {
        self.stored(what, known, value, asker)?.one_of(what.prefix().unwrap_or("type"), known)
    }

    /// The same for a declared value.
    pub fn read<S: AsRef<str>>(&self, what: Declare, known: &[S], data: &Data) -> Checked<usize> {
        data.read(|value, _| self.find(what, known, value, &data.place))
    }

    /// The same among names of which only some are types. Each is a `label`.
    pub fn read_among<S: AsRef<str>>(&self, label: &str, known: &[S], data: &Data) -> Checked<usize> {
        data.read(|value, _| self.stored(Declare::Entity, known, value, &data.place)?.one_of(label, known))
    }

    fn sharer<'a>(&self, stored: &'a str) -> Option<(&Owner, &'a str)> {
        let (_, short) = stored.split_once(':')?;
        let owner = self.owners.get(short)?.iter().find(|owner| owner.is_shared && owner.full_name == stored)?;
        Some((owner, short))
    }

    /// Whether scripts read this stored name in different ways.
    #[inline]
    pub fn is_shared(&self, stored: &str) -> bool {
        self.has_shared_names && self.sharer(stored).is_some()
    }

    /// A stored name as a script would write it, so that `other.type == "crate"` holds for its own crate alone.
    #[inline]
    pub fn as_written_by<'a>(&self, stored: &'a str, asker: impl Asker) -> &'a str {
        let is_its = |(owner, short): &(&Owner, &str)| {
            let nearest = Place { loaded_by: asker.scripts().next(), ..Place::default() };
            self.meant_by(owner.what, short, &nearest).is_some_and(|meant| meant.pack == owner.pack)
        };
        self.has_shared_names.then(|| self.sharer(stored)).flatten().filter(is_its).map_or(stored, |(_, short)| short)
    }

    /// Where a stored name of an `older` version is among `known`. A save in another mod may have made it shared, or
    /// ended that.
    pub fn find_again(&self, what: Declare, known: &[String], older: &Self, stored: &str) -> Option<usize> {
        let full_name = older.owners_of(what, stored).next().map_or(stored, |owner| &owner.full_name);
        let position = |name: &str| known.iter().position(|known| known == name);
        position(stored).or_else(|| position(self.resolve(what, full_name, Outsider).ok()?))
    }
}
