//! Entities, `world` and `draw` are light userdata: a number, with nothing allocated in Lua.
//! One metatable serves them all, and finds a member by the address of its interned name.

use super::host::{Shelf, natives};
use super::vm::{Returns, Stack, Type};
use super::{Host, contact, draw, entity, fields, motion, world};
use crate::content::{Content, Field, Layout, READ_ONLY, Scalar, WORLD_FIELDS, WORLD_METHODS};
use crate::fault::{Fault, nearest, shorten, suggest};
use crate::world::{Handle, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::c_int;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Entity(Handle),
    World,
    Draw,
    /// `self.motion`, or with a number one of the tables inside it.
    Motion(Handle, Option<usize>),
    Nothing,
}

impl Target {
    #[inline(always)]
    pub fn entity_bits(handle: Handle) -> u64 {
        handle.0 << 3 | 1
    }

    #[inline]
    pub fn at(stack: Stack, index: c_int) -> Self {
        let bits = stack.handle(index);
        match bits & 7 {
            1 => Self::Entity(Handle(bits >> 3)),
            2 => Self::World,
            3 => Self::Draw,
            tag @ 4..=6 => Self::Motion(Handle(bits >> 3), (tag as usize).checked_sub(5)),
            _ => Self::Nothing,
        }
    }

    #[inline]
    pub fn push(self, stack: Stack) {
        match self {
            Self::Entity(handle) => stack.push_handle(Self::entity_bits(handle)),
            Self::World => stack.push_handle(2),
            Self::Draw => stack.push_handle(3),
            Self::Motion(handle, inner) => stack.push_handle(handle.0 << 3 | inner.map_or(4, |inner| inner as u64 + 5)),
            Self::Nothing => stack.push(Scalar::Nil),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Entity(_) => "an entity",
            Self::World => "the world",
            Self::Draw => "`draw`",
            Self::Motion(..) => "an entity's `motion`",
            Self::Nothing => "a thread",
        }
    }
}

#[derive(Clone, Copy)]
pub enum Member {
    Field(Field),
    State(u16),
    /// By its place in the list of read-only names.
    ReadOnly(u8),
    Motion,
    Method(u32),
}

/// The members of one type, of the world or of `draw`.
pub struct Names {
    /// Open addressing, at most a quarter full, so that the first look nearly always settles it.
    by_address: Vec<(usize, Member)>,
    /// Long names are not interned, and errors need the list.
    by_name: FxHashMap<String, Member>,
}

impl Names {
    fn new<'n>(
        stack: Stack,
        methods: &'n [(String, u32)],
        read_only: &[&'n str],
        layout: Option<&'n Layout>,
        more: &[(&'n str, Member)],
    ) -> Self {
        let methods = methods.iter().map(|(name, method)| (&name[..], Member::Method(*method)));
        let read_only = read_only.iter().zip(0..).map(|(&name, index)| (name, Member::ReadOnly(index)));
        let state = layout
            .iter()
            .flat_map(|layout| &layout.state)
            .zip(0..)
            .map(|(field, index)| (&field.name[..], Member::State(index)));
        let all = methods.chain(read_only).chain(state).chain(more.iter().copied());
        let by_name: FxHashMap<String, Member> = all.map(|(name, member)| (name.to_owned(), member)).collect();
        let (mut by_address, shelf) =
            (vec![(0, Member::Motion); (4 * by_name.len()).next_power_of_two()], stack.push_shelf(Shelf::Names));
        for (name, &member) in by_name.iter().filter(|(name, _)| name.len() <= 40) {
            stack.put(shelf, name, Scalar::Bool(true));
            stack.push(Scalar::Text(name));
            let slot = Self::slot(&by_address, stack.address(-1));
            by_address[slot] = (stack.address(-1), member);
            stack.pop(1);
        }
        stack.pop(1);
        Self { by_address, by_name }
    }

    /// Where an address is, or would go.
    #[inline(always)]
    fn slot(table: &[(usize, Member)], address: usize) -> usize {
        let mut slot = (address.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) & (table.len() - 1);
        while table[slot].0 != address && table[slot].0 != 0 {
            slot = (slot + 1) & (table.len() - 1);
        }
        slot
    }

    #[inline(always)]
    pub fn at_address(&self, address: usize) -> Option<Member> {
        let (known, member) = self.by_address[Self::slot(&self.by_address, address)];
        (known != 0).then_some(member)
    }

    #[inline(always)]
    pub fn find(&self, stack: Stack, key: c_int) -> Option<Member> {
        self.at_address(stack.address(key)).or_else(|| self.find_long(stack, key))
    }

    #[cold]
    fn find_long(&self, stack: Stack, key: c_int) -> Option<Member> {
        let Scalar::Text(name) = stack.scalar(key) else { return None };
        self.by_name.get(name).copied()
    }

    pub fn sorted(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.by_name.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    /// The error for a name that is not among these. `owner` is what its `state` would be declared on.
    #[cold]
    pub fn unknown(&self, key: Scalar, owner: &str, written: Option<Scalar>) -> Fault {
        let Scalar::Text(name) = key else { return key.mismatch(owner, "the name of a field") };
        let value = match written {
            Some(Scalar::Int(_) | Scalar::Float(_)) => "0",
            Some(Scalar::Text(_)) => "\"\"",
            Some(Scalar::Other("a table")) => "{}",
            _ => "false",
        };
        let (name, known) = (shorten(name, 80), self.sorted());
        let declare = format!(
            "add `state = {{ {name} = {value} }}` to {}",
            if owner == "world" { "the game".to_owned() } else { format!("`{owner}`") }
        );
        let help = match nearest(&name, &known) {
            _ if owner == "draw" => suggest(&name, &known),
            _ if owner != "world" && ["destroy", "kill", "delete", "die"].contains(&&name[..]) => {
                Some("use self:remove()".to_owned())
            }
            _ if owner != "world" && Field::motion_names().any(|known| known == name) => {
                Some(format!("did you mean `motion.{name}`? If not, {declare}"))
            }
            _ if owner != "world" && WORLD_FIELDS.iter().chain(&WORLD_METHODS).any(|known| *known == name) => {
                Some(format!("did you mean `world.{name}`? An entity's callbacks get (self, world). If not, {declare}"))
            }
            Some(close) if written.is_some() => Some(format!("did you mean `{close}`? If not, {declare}")),
            Some(close) => Some(format!("did you mean `{close}`?")),
            None => Some(format!("to give it one, {declare} (a default of nil declares nothing)")),
        };
        Fault::new(format!("unknown field `{name}` of `{owner}`")).with_help(help)
    }
}

pub struct Members {
    pub kinds: Vec<Names>,
    pub world: Names,
    pub draw: Names,
    /// Every type's state fields: reading another type's gives nil.
    pub state: FxHashSet<String>,
    /// Types and layers, to their place among the selectors.
    pub selectors: FxHashMap<String, usize>,
}

impl Members {
    pub fn new(stack: Stack, content: &Content) -> Self {
        let methods = |install: fn(Stack, c_int)| {
            let (table, mut found) = (stack.push_table(0, 0), Vec::new());
            install(stack, table);
            let listed = stack.each(table, |key| {
                found.push((stack.scalar(key).text("")?.to_owned(), stack.register()));
                Ok(())
            });
            stack.pop(1);
            listed.map(|()| found).unwrap_or_default()
        };
        let (schema, entity_methods) = (&content.schema, methods(entity::install));
        let built_in: Vec<_> = Field::ON_ENTITY
            .iter()
            .map(|&(name, field)| (name, Member::Field(field)))
            .chain([("motion", Member::Motion)])
            .collect();
        let of_kind = |layout: &Layout| Names::new(stack, &entity_methods, &READ_ONLY, Some(layout), &built_in);
        Self {
            kinds: schema.kinds.iter().map(|layout| of_kind(layout)).collect(),
            world: Names::new(stack, &methods(world::install), &WORLD_FIELDS, Some(&schema.game), &[]),
            draw: Names::new(stack, &methods(draw::install), &draw::FIELDS, None, &[]),
            state: schema.kinds.iter().flat_map(|layout| &layout.state).map(|field| field.name.clone()).collect(),
            selectors: schema.selectors.iter().cloned().zip(0..).collect(),
        }
    }
}

pub fn install(stack: Stack) {
    Target::World.push(stack);
    let metatable = stack.push_table(0, 4);
    natives!(stack, metatable, { "__index" => index, "__newindex" => assign, "__tostring" => describe });
    stack.put(metatable, "__metatable", Scalar::Text("locked"));
    stack.set_metatable(metatable - 1);
    let contacts = stack.push_shelf(Shelf::ContactMetatable);
    natives!(stack, contacts, { "__index" => contact::missing });
    stack.put(contacts, "__metatable", Scalar::Text("locked"));
    stack.pop(2);
}

/// An entity's row, until the end of the tick in which it is removed.
#[inline(always)]
pub fn find_row(host: &Host, world: &World, handle: Handle) -> Option<usize> {
    let hint = host.row_hint.get();
    if world.tables.get(handle.kind())?.ids.get(hint) == Some(&handle) {
        return Some(hint);
    }
    world.row(handle).inspect(|&row| host.row_hint.set(row))
}

#[inline(always)]
pub fn row(host: &Host, world: &World, handle: Handle) -> Result<usize, Fault> {
    find_row(host, world, handle).ok_or_else(|| gone(handle))
}

#[cold]
pub fn gone(handle: Handle) -> Fault {
    Fault::new(format!("entity {} was removed in an earlier tick; only its `id` and `alive` can be read", handle.id()))
        .with_help("test `.alive` before using an entity that was stored".to_owned())
}

/// An argument that must be an entity.
pub fn entity_at(stack: Stack, index: c_int, name: &str) -> Result<Handle, Fault> {
    match Target::at(stack, index) {
        Target::Entity(handle) => Ok(handle),
        _ if index == 1 => Err(needs_colon("self", name)),
        _ => Err(stack.scalar(index).mismatch(name, "an entity")),
    }
}

#[cold]
pub fn needs_colon(owner: &str, method: &str) -> Fault {
    Fault::new(format!("`{method}` is a method, and is called with a colon"))
        .with_help(format!("write {owner}:{method}(...)"))
}

/// An argument that names a type or a layer: its place among the selectors.
#[inline]
pub fn selector(host: &Host, value: Scalar) -> Result<usize, Fault> {
    let known = if let Scalar::Text(name) = value { host.loaded().members.selectors.get(name) } else { None };
    known.map_or_else(|| value.one_of("type or layer", &host.content().schema.selectors), |&index| Ok(index))
}

pub fn kind(host: &Host, value: Scalar) -> Result<usize, Fault> {
    let names = host.content().schema.kind_names();
    selector(host, value).ok().filter(|&index| index < names.len()).map_or_else(|| value.one_of("type", names), Ok)
}

/// An argument that is a table or left out.
pub fn optional_table(stack: Stack, index: c_int, name: &str) -> Result<Option<c_int>, Fault> {
    match stack.type_of(index) {
        Type::Table => Ok(Some(index)),
        Type::Nil => Ok(None),
        _ => Err(stack.scalar(index).mismatch(name, "a table")),
    }
}

#[inline(always)]
fn index(host: &Host, stack: Stack) -> Returns {
    if fields::read_number(host, stack).is_some() { Ok(1) } else { index_any(host, stack) }
}

#[inline(always)]
fn assign(host: &Host, stack: Stack) -> Returns {
    if fields::write_number(host, stack).is_some() { Ok(0) } else { assign_any(host, stack) }
}

#[inline(never)]
fn index_any(host: &Host, stack: Stack) -> Returns {
    match Target::at(stack, 1) {
        Target::Entity(handle) => fields::read(host, stack, handle),
        Target::World => world::read(host, stack),
        Target::Motion(handle, inner) => motion::read(host, stack, handle, inner),
        _ => draw::read(host, stack),
    }
}

#[inline(never)]
fn assign_any(host: &Host, stack: Stack) -> Returns {
    match Target::at(stack, 1) {
        Target::Entity(handle) => fields::write(host, stack, handle, 2),
        Target::World => world::write(host, stack, 2),
        Target::Motion(handle, inner) => motion::write(host, stack, (handle, inner), 2),
        _ => Err(Fault::new("`draw` cannot be changed")),
    }?;
    Ok(0)
}

fn describe(host: &Host, stack: Stack) -> Returns {
    let text = match Target::at(stack, 1) {
        Target::Entity(handle) => {
            format!("{}#{}", host.content().kinds.get(handle.kind()).map_or("entity", |kind| &kind.name), handle.id())
        }
        Target::World => "world".to_owned(),
        Target::Motion(..) => "motion".to_owned(),
        _ => "draw".to_owned(),
    };
    stack.give(Scalar::Text(&text))
}
