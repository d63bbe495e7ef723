//! Copies values and the running calls out of Lua, for a person to read. No script runs meanwhile.

use super::Stack;
use crate::fault::{CallFrame, Fault, shorten};
use crate::meter;
use crate::script::lua::{Index, Number, Type};
use crate::values::{Shown, ShownTable};
use crate::world::{Handle, Object, PlacedTile};

const DEEPEST: usize = 16;
/// A string takes the room of one value for each so many bytes.
const BYTES_PER_VALUE: usize = 16;
const WORK_PER_VALUE: usize = 100;

const CALLERS_SEARCHED: Index = 24;
const MOST_FRAMES: usize = 4;
const MOST_VARIABLES: usize = 16;
const VALUES_OF_A_VARIABLE: usize = 8;
const LONGEST_VARIABLE: usize = 80;

struct Copier<'a> {
    stack: Stack<'a>,
    values_left: usize,
    /// The addresses of the tables that are being copied.
    open: Vec<usize>,
}

impl Copier<'_> {
    fn value(&mut self, index: Index) -> Shown {
        let stack = self.stack;
        self.values_left = self.values_left.saturating_sub(1);
        meter::charge(WORK_PER_VALUE);
        match (stack.type_of(index), stack.only_number(index)) {
            (_, Some(Number::Int(number))) => Shown::Int(number),
            (_, Some(Number::Float(number))) => Shown::Float(number),
            (Type::Bool, _) => Shown::Bool(stack.is_truthy(index)),
            (Type::Text, _) => self.text(index),
            (Type::Table, _) => self.table(index),
            (Type::Handle, _) => self.object(index),
            (Type::Function, _) => Shown::Other("function".to_owned()),
            (Type::Other, _) => Shown::Other("coroutine".to_owned()),
            (Type::Nil | Type::Number, _) => Shown::Nil,
        }
    }

    fn text(&mut self, index: Index) -> Shown {
        let Some(bytes) = self.stack.text(index) else { return Shown::Nil };
        let room = (self.values_left + 2) * BYTES_PER_VALUE;
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(room + 4)]);
        self.values_left = self.values_left.saturating_sub(start.len() / BYTES_PER_VALUE);
        meter::charge(start.len());
        Shown::Text(shorten(&start, room))
    }

    fn object(&self, index: Index) -> Shown {
        let word = match Object::from_bits(self.stack.handle(index)) {
            Some(Object::Entity(handle)) => return self.entity(handle),
            Some(Object::World) => "world",
            Some(Object::Draw) => "draw",
            Some(Object::Camera(_)) => "camera",
            Some(Object::Group(_, group)) => group.name(),
            Some(Object::Task(_)) | None => "task",
        };
        Shown::Other(word.to_owned())
    }

    fn entity(&self, handle: Handle) -> Shown {
        let content = self.stack.context().content();
        if let Some((placed, _)) = PlacedTile::of(content, handle) {
            return Shown::Other(format!("tile at {}, {}", placed.corner.x, placed.corner.y));
        }
        let kind = content.kinds.get(handle.kind()).map_or("entity", |kind| &kind.name);
        Shown::Entity { id: handle.id(), kind: kind.to_owned() }
    }

    fn table(&mut self, index: Index) -> Shown {
        let stack = self.stack;
        let address = stack.address(index);
        if self.open.contains(&address) {
            return Shown::Other("cycle".to_owned());
        }
        self.open.push(address);
        let mut table = ShownTable::default();
        let walked = stack.each_in_order(index, &mut |key| self.add_entry(&mut table, key));
        table.is_cut = walked.is_err();
        self.open.pop();
        Shown::Table(table)
    }

    fn add_entry(&mut self, table: &mut ShownTable, key: Index) -> Result<(), Fault> {
        if self.values_left == 0 || self.open.len() > DEEPEST {
            return Err(Fault::default());
        }
        let next_position = table.list.len() as i64 + 1;
        if matches!(self.stack.only_number(key), Some(Number::Int(position)) if position == next_position) {
            table.list.push(self.value(key + 1));
        } else {
            self.values_left += 1;
            table.keyed.push((self.value(key), self.value(key + 1)));
        }
        Ok(())
    }
}

impl Stack<'_> {
    /// Of a table, it takes about so many values at most.
    pub fn show(self, index: Index, most_values: usize) -> Shown {
        Copier { stack: self, values_left: most_values, open: Vec::new() }.value(index)
    }

    /// The calls in packs that are running, from so many levels up, innermost first.
    pub fn call_frames(self, first_level: Index) -> Vec<CallFrame> {
        let context = self.context();
        let callers = (first_level..CALLERS_SEARCHED).map_while(|level| Some((level, self.caller(level)?)));
        let in_packs = callers.filter_map(|(level, location)| Some((level, context.position(&location)?)));
        let mut frames: Vec<CallFrame> = Vec::new();
        for (level, pos) in in_packs {
            let line = context.sources.line_at(pos);
            // A function that calls itself would fill the list.
            if frames.len() < MOST_FRAMES && frames.iter().all(|frame| frame.line != line) {
                let mut frame = CallFrame { line, ..CallFrame::default() };
                self.add_variables(&mut frame, level);
                frames.push(frame);
            }
        }
        frames
    }

    /// While the scripts load, the locals are those of a whole file, and would bury the message.
    fn add_variables(self, frame: &mut CallFrame, level: Index) {
        if self.context().loaded.get().is_none() || !self.try_reserve(2) {
            return;
        }
        self.each_variable(level, |name| {
            let value = self.show(self.top(), VALUES_OF_A_VARIABLE);
            if let Shown::Entity { id, .. } = value {
                frame.entity = frame.entity.or(Some(id));
            }
            let says_nothing = matches!(&value, Shown::Other(what) if ["world", "draw", "function"].contains(&&**what));
            if !says_nothing && frame.variables.len() < MOST_VARIABLES {
                frame.variables.push(format!("{name} = {}", shorten(&value.to_string(), LONGEST_VARIABLE)));
            }
        });
    }
}
