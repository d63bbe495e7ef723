//! One order for the keys of any table. Lua's own differs between processes, and between a table and its copy.

use crate::fault::Fault;
use crate::script::context::{Anchor, Registry, Stack, Text};
use crate::script::lua::{Birth, Index, Number, Type};
use std::cmp::Ordering;

/// A key that stays valid whatever happens to its table.
pub enum SortKey<'a> {
    Int(i64),
    Float(f64),
    Text(Text<'a>),
    Bool(bool),
    Handle(u64),
    /// A table that was made while the scripts loaded, by its path.
    Constant(u64),
    /// Any other table, or a function.
    Made(Birth, Anchor<'a>),
}

impl<'a> SortKey<'a> {
    /// `None` for nil and for some built-in functions, which have no order. `index` must count from the bottom.
    #[inline]
    pub fn at(stack: Stack<'a>, index: Index) -> Option<Self> {
        Some(match stack.type_of(index) {
            Type::Number => match stack.only_number(index)? {
                Number::Int(number) => Self::Int(number),
                Number::Float(number) => Self::Float(number),
            },
            Type::Text => Self::Text(stack.text(index)?),
            Type::Bool => Self::Bool(stack.is_truthy(index)),
            Type::Handle => Self::Handle(stack.handle(index)),
            _ => match stack.constant_path(index) {
                Some(path) => Self::Constant(path),
                None => Self::Made(stack.birth(index)?, stack.anchor(index)),
            },
        })
    }

    #[inline]
    pub fn push(&self, stack: Stack) {
        match *self {
            Self::Int(number) => stack.push_integer(number),
            Self::Float(number) => stack.push_float(number),
            Self::Text(ref text) => stack.push_text(text),
            Self::Bool(flag) => stack.push_bool(flag),
            Self::Handle(bits) => stack.push_handle(bits),
            Self::Constant(path) => _ = stack.push_from(Registry::Constants, path as i64),
            Self::Made(_, ref anchor) => stack.push_anchored(anchor),
        }
    }

    /// Pushes the key and then its value in a table, and gives the key's index.
    #[inline]
    pub fn push_entry(&self, stack: Stack, table: Index) -> Index {
        self.push(stack);
        let key = stack.top();
        stack.push_copy(key);
        stack.get(table);
        key
    }

    /// Numbers come first, then strings, booleans, entities, tables with a path, and all the rest.
    fn rank(&self) -> u8 {
        match self {
            Self::Int(_) | Self::Float(_) => 0,
            Self::Text(_) => 1,
            Self::Bool(_) => 2,
            Self::Handle(_) => 3,
            Self::Constant(_) => 4,
            Self::Made(..) => 5,
        }
    }

    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            // Only a huge integer can round to a float that is a key too.
            (Self::Int(a), Self::Float(b)) => (*a as f64).total_cmp(b).then(Ordering::Greater),
            (Self::Float(_), Self::Int(_)) => other.order(self).reverse(),
            (Self::Text(a), Self::Text(b)) => a[..].cmp(&b[..]),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Handle(a), Self::Handle(b)) | (Self::Constant(a), Self::Constant(b)) => a.cmp(b),
            (Self::Made(a, _), Self::Made(b, _)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

pub struct Keys<'a> {
    pub list: Vec<SortKey<'a>>,
    /// Whether the table has no key besides, which would be one without an order.
    pub is_complete: bool,
}

impl<'a> Stack<'a> {
    pub fn unsorted_keys(self, table: Index) -> Result<Keys<'a>, Fault> {
        let mut keys = Keys { list: Vec::new(), is_complete: true };
        self.each(table, |key| {
            match SortKey::at(self, key) {
                Some(key) => keys.list.push(key),
                None => keys.is_complete = false,
            }
            Ok(())
        })?;
        Ok(keys)
    }

    pub fn sorted_keys(self, table: Index) -> Result<Keys<'a>, Fault> {
        let mut keys = self.unsorted_keys(table)?;
        keys.list.sort_unstable_by(SortKey::order);
        Ok(keys)
    }

    /// Pushes a list of the keys, in their order.
    pub fn push_sorted(self, mut keys: Vec<SortKey>) {
        keys.sort_unstable_by(SortKey::order);
        let list = self.push_table(keys.len(), 0);
        for (key, position) in keys.iter().zip(1..) {
            key.push(self);
            self.set_at(list, position);
        }
    }

    /// As [`each`](Self::each), but of several mistakes it reports the same one in every run: that of the first key.
    /// After a mistake, entries are visited a second time.
    #[inline]
    pub fn each_checked(self, table: Index, mut visit: impl FnMut(Index) -> Result<(), Fault>) -> Result<(), Fault> {
        match self.each(table, &mut visit) {
            Ok(()) => Ok(()),
            Err(fault) => self.each_in_order(table, &mut visit).and(Err(fault)),
        }
    }

    #[cold]
    fn each_in_order(self, table: Index, visit: &mut dyn FnMut(Index) -> Result<(), Fault>) -> Result<(), Fault> {
        let base = self.top();
        let keys = self.sorted_keys(table)?;
        for key in &keys.list {
            let visited = visit(key.push_entry(self, table));
            self.set_top(base);
            visited?;
        }
        if keys.is_complete { Ok(()) } else { Err(unordered()) }
    }
}

pub fn unordered() -> Fault {
    Fault::new("a built-in function is used as a key, and such keys have no order that a replay could repeat")
        .with_help("use its name as the key".to_owned())
}
