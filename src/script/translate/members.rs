//! Translates reads and writes of fields and of captured variables.

use super::atom::Atom;
use super::builder::{Builder, Reason};
use super::cached_read::{CachedRead, ReadKind, is_fixed};
use super::program::{Id, NEVER, NIL, Op, Store, Target};
use crate::content::{Field, Group, Holds, Part, WriteEffect};
use crate::script::context::Member;
use crate::script::lua::Raw;
use crate::world::ENTITY_PROPERTIES;

/// A table with more values than this is not searched for the functions that a call may go to.
const MOST_GUESSES: usize = 12;

impl Builder<'_> {
    pub fn captured(&mut self, closure: Id, index: usize) -> Id {
        let number = index as u8 + 1;
        let id = self.add(Op::Ask(ReadKind::Captured(number)), &[closure]);
        let function = self.numbering.push(self.stack, self.as_constant(closure).expect("its code is in hand"));
        self.names.extend(self.stack.push_captured(function, number.into()).map(|name| (id, name)));
        self.stack.set_top(function - 1);
        id
    }

    pub fn length(&mut self, value: Id) -> Id {
        self.add(Op::Ask(ReadKind::Length), &[value])
    }

    /// `object[key]`
    pub fn index(&mut self, object: Id, key: Id) -> Result<Id, Reason> {
        if let Op::Own(group) = self.op(object) {
            return self.read_own(group, key);
        }
        if self.tables.contains_key(&object) {
            return Err("a read of a new table".to_owned());
        }
        let id = self.fixed_entry(object, key).unwrap_or_else(|| self.add(Op::Ask(ReadKind::Entry), &[object, key]));
        self.names.extend(self.as_text(key).map(|name| (id, name)));
        Ok(id)
    }

    /// An entry that can never change, such as `math.sin` or `world.first`, needs no cached read in each tick.
    fn fixed_entry(&mut self, object: Id, key: Id) -> Option<Id> {
        let key = self.as_constant(key)?;
        let [guess] = self.guesses(object)[..] else { return None };
        let entry = self.entry_now(guess, key)?;
        let is_fixed = match guess {
            Atom::Table(_) => is_fixed(self.stack, self.numbering, guess, key),
            _ => guess == Atom::world() && matches!(entry, Atom::Function(_)),
        };
        if !is_fixed {
            return None;
        }
        self.expect_one_of(object, &[guess]);
        Some(self.constant(entry))
    }

    pub fn entry_now(&mut self, object: Atom, key: Atom) -> Option<Atom> {
        CachedRead { topic: ReadKind::Entry, operands: [object, key] }.answer(self.stack, self.numbering)
    }

    /// The values that a node is likely to have, going by the game as it is now. Empty if there is no telling.
    pub fn guesses(&mut self, id: Id) -> Vec<Atom> {
        if let Some(known) = self.guessed.get(&id) {
            return known.clone();
        }
        let [first, second, third, _] = self.program.nodes[id].inputs;
        let all = match self.op(id) {
            Op::Constant(atom) => vec![atom],
            Op::Choose => [self.guesses(second), self.guesses(third)].concat(),
            Op::Ask(topic @ (ReadKind::Captured(_) | ReadKind::Entry)) => self.guess_answers(topic, first, second),
            Op::Ask(ReadKind::Length) => self.guess_length(first).map(Atom::Int).into_iter().collect(),
            _ => Vec::new(),
        };
        let mut distinct = Vec::new();
        for atom in all {
            if distinct.len() < MOST_GUESSES && !distinct.contains(&atom) {
                distinct.push(atom);
            }
        }
        self.guessed.insert(id, distinct.clone());
        distinct
    }

    /// That of a list, going by the game as it is now.
    pub fn guess_length(&mut self, list: Id) -> Option<i64> {
        let lengths = self.guesses(list).into_iter().filter_map(|list| {
            let table = self.numbering.push(self.stack, list);
            let length = self.stack.pointer(table).filter(|_| self.stack.is_table(table)).map(|table| {
                (1..).take(MOST_GUESSES * 2).take_while(|&place| table.get(Raw::Int(place)) != Raw::Nil).count() as i64
            });
            self.stack.set_top(table - 1);
            length
        });
        lengths.max()
    }

    fn guess_answers(&mut self, topic: ReadKind, subject: Id, detail: Id) -> Vec<Atom> {
        let mut answers = Vec::new();
        for subject in self.guesses(subject) {
            match self.as_constant(detail) {
                Some(detail) => {
                    answers
                        .extend(CachedRead { topic, operands: [subject, detail] }.answer(self.stack, self.numbering));
                }
                // As in `BEHAVIOURS[self.mode](self)`.
                None => answers.extend(self.values_in(subject)),
            }
        }
        answers
    }

    /// Those of a small table.
    fn values_in(&mut self, table: Atom) -> Vec<Atom> {
        let stack = self.stack;
        let table = self.numbering.push(stack, table);
        let mut values = Vec::new();
        let is_small = stack.is_table(table) && stack.has_at_most(table, MOST_GUESSES);
        if is_small {
            // Fewer guesses only leave more to Lua.
            _ = stack.each(table, |key| {
                let name = stack.as_text(key).map(|name| name.to_vec());
                values.extend(self.numbering.atom_at(stack, key + 1).map(|value| (name, value)));
                Ok(())
            });
        }
        stack.set_top(table - 1);
        // The order in memory differs between runs, and would show in the profile.
        values.sort_by(|(a, _), (b, _)| a.cmp(b));
        values.into_iter().map(|(_, value)| value).collect()
    }

    /// The rows for which a node has none of these values take their turns in Lua.
    pub fn expect_one_of(&mut self, id: Id, expected: &[Atom]) {
        let mut is_expected = NEVER;
        for &atom in expected {
            let constant = self.constant(atom);
            let is_this = self.same(id, constant);
            is_expected = self.or(is_expected, is_this);
        }
        let is_other = self.not(is_expected);
        self.leave_if(is_other, "a function or library that has changed".to_owned());
    }

    /// What a name means on the row's own entity, or in one of its groups.
    fn own_member(&self, group: Group, key: Id) -> Result<(Option<Member>, String), Reason> {
        let name = self.as_text(key).ok_or_else(|| "a field whose name varies".to_owned())?;
        let member = match group {
            Group::Entity => self.stack.context().loaded().members.kinds[self.kind].named(&name),
            _ => group.part(&name).map(Member::Part),
        };
        Ok((member, name))
    }

    fn read_own(&mut self, group: Group, key: Id) -> Result<Id, Reason> {
        let (member, name) = self.own_member(group, key)?;
        match member {
            Some(Member::Part(Part::Group(inner))) => Ok(self.add(Op::Own(inner), &[])),
            Some(Member::Part(Part::Field(field))) => Ok(self.read_field(field)),
            Some(Member::State(index)) => Ok(self.read_state(index)),
            Some(Member::Property(index)) => self.read_property(index),
            Some(Member::Method(slot)) if name == "fire" => {
                self.stack.push_registered(slot);
                let method = self.numbering.atom_at(self.stack, self.stack.top());
                self.stack.pop(1);
                self.fire_method = method;
                self.known(method).inspect(|&id| _ = self.names.insert(id, name))
            }
            Some(Member::Method(_)) => Err(format!("a call of `{name}`")),
            None if group == Group::Entity && self.stack.context().content().schema.state_names.contains(&name) => {
                Ok(NIL)
            }
            None => Err(format!("the unknown field `{name}`")),
        }
    }

    /// The writes that the callback may have made so far.
    fn stores_to(&self, is_wanted: impl Fn(Target) -> bool) -> Vec<Store> {
        self.program.stores.iter().copied().filter(|store| is_wanted(store.target)).collect()
    }

    /// For a read that would have to know what an earlier write has set off.
    fn leave_after_writes_to(&mut self, name: &str, matters: impl Fn(Field) -> bool) {
        for Store { target, when, .. } in self.stores_to(|_| true) {
            if let Target::Field(written) = target
                && matters(written)
            {
                self.leave_if(when, format!("`{name}` after a write to `{}`", written.name()));
            }
        }
    }

    fn read_state(&mut self, index: u16) -> Id {
        let mut value = self.add(Op::State(index), &[]);
        for store in self.stores_to(|target| target == Target::State(index)) {
            value = self.choose(store.when, store.value, value);
        }
        value
    }

    pub fn read_field(&mut self, field: Field) -> Id {
        self.leave_after_writes_to(field.name(), |written| changes_unforeseeably(written, field));
        let mut value = self.add(Op::Field(field), &[]);
        for store in self.stores_to(|target| target == Target::Field(field) && !changes_unforeseeably(field, field)) {
            let written = self.program.nodes[store.value].inputs[0];
            let read_back = match reads_as_written(field) {
                true => written,
                false => self.only_if(store.when, |builder| builder.add(Op::ReadBack(field), &[written])),
            };
            value = self.choose(store.when, read_back, value);
        }
        value
    }

    fn read_property(&mut self, index: u8) -> Result<Id, Reason> {
        if let name @ ("width" | "height" | "frame" | "animation_done") = ENTITY_PROPERTIES[usize::from(index)].name {
            self.leave_after_writes_to(name, |field| {
                field.is_part_of_the_look() || field.effect() == WriteEffect::Scaling
            });
        }
        Ok(self.add(Op::Property(index), &[]))
    }

    /// A sprite or pose is checked against the sprite that was shown before the turn, so that must still be right.
    fn check_earlier_looks(&mut self, field: Field) {
        let sprites = &self.stack.context().content().kinds[self.kind].sprites;
        // Then a pose either leaves the sprite alone, or is checked against the usual one.
        let do_poses_stand_alone = sprites.by_pose.is_empty() || sprites.usual.is_some();
        if field == Field::Pose && do_poses_stand_alone {
            self.leave_after_writes_to(field.name(), |written| written == Field::Sprite);
        } else if field.is_part_of_the_look() {
            self.leave_after_writes_to(field.name(), Field::is_part_of_the_look);
        }
    }

    /// `object[key] = value`
    pub fn assign(&mut self, object: Id, key: Id, value: Id) -> Result<(), Reason> {
        let Op::Own(group) = self.op(object) else {
            return Err("a write to a table, the world or another entity".to_owned());
        };
        let (target, value) = match self.own_member(group, key)? {
            (Some(Member::State(index)), _) => {
                self.add(Op::Data, &[value]);
                (Target::State(index), value)
            }
            (Some(Member::Part(Part::Field(field))), _) => {
                self.check_earlier_looks(field);
                (Target::Field(field), self.add(Op::Storable(field), &[value]))
            }
            (_, name) => return Err(format!("a write to `{name}`")),
        };
        self.program.stores.push(Store { target, value, when: self.when });
        Ok(())
    }
}

/// Whether writing one field makes another, or itself, read as something that the program does not work out.
fn changes_unforeseeably(written: Field, read: Field) -> bool {
    let changes_form = !reads_as_written(read) && !matches!(read.def().holds, Holds::Number { .. });
    written.affects(read) || (written == read && changes_form)
}

/// Whether a field gives back the very value that it was given.
fn reads_as_written(field: Field) -> bool {
    let keeps_its_form = match field.def().holds {
        Holds::Number { .. } => field.integer_bit() != 0,
        Holds::Flag | Holds::Choice { .. } | Holds::Name(_) => true,
        Holds::Color | Holds::Entity => false,
    };
    keeps_its_form && !field.def().can_be_cleared
}
