//! Calling the functions that the scripts declared.

use super::Script;
use crate::content::RuleId;
use crate::fault::{Fault, shorten};
use crate::pack::Pos;
use crate::script::api::ContactView;
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::script::value::Object;
use crate::system::uptime;
use crate::values::{Callback, Place, Scalar};
use crate::world::{EntityRef, Handle};

const LONGEST_ANSWER: usize = 1000;

/// An argument to a callback.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    World,
    Entity(Handle),
    Draw,
    Plain(Scalar<'a>),
    /// The `rule` table of a spawner's rule.
    Rule(RuleId),
    Contact {
        view: &'a ContactView<'a>,
        may_be_kept: bool,
    },
    /// A `contact` that has only `began`.
    Began(bool),
    /// Any value, by its index.
    OnTheStack(Index),
}

impl Arg<'_> {
    pub fn entity_or_nil(handle: Option<Handle>) -> Self {
        handle.map_or(Self::Plain(Scalar::Nil), Self::Entity)
    }

    #[inline(always)]
    fn push(&self, stack: Stack) {
        match *self {
            Self::World => Object::World.push(stack),
            Self::Entity(handle) => Object::Entity(handle).push(stack),
            Self::Draw => Object::Draw.push(stack),
            Self::Plain(value) => stack.push_scalar(value),
            Self::Rule(id) => stack.push_registered(stack.context().loaded().rules[id.spawner][id.rule]),
            Self::Contact { view, may_be_kept } => view.push(stack, may_be_kept),
            Self::Began(began) => ContactView::push_began(stack, began),
            Self::OnTheStack(index) => stack.push_copy(index),
        }
    }
}

#[inline(always)]
pub(super) fn push_call(stack: Stack, callback: Callback, args: &[Arg]) {
    stack.push_registered(callback.slot);
    for arg in args {
        arg.push(stack);
    }
}

impl Script {
    /// Tells which entity the next callback is about, which saves a search.
    #[inline]
    pub fn hint(&self, entity: EntityRef) {
        self.context().hint(entity);
    }

    /// Where a callback is written, or else where it was given to a declaration.
    pub fn definition(&self, callback: Callback) -> Pos {
        let stack = self.stack();
        stack.push_registered(callback.slot);
        let written_at = stack.written_at(-1);
        stack.pop(1);
        let given_at = || self.context().registered.given_at.borrow().get(&callback.slot).copied();
        written_at.or_else(given_at).unwrap_or_default()
    }

    /// Charges a call's time, and any fault that has no place, to the callback.
    #[inline(always)]
    pub(super) fn charged<T>(&self, callback: Callback, call: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        let started = self.costs.borrow().is_some().then(uptime);
        let result = call();
        if let Some(started) = started
            && let Some(costs) = self.costs.borrow_mut().as_mut()
        {
            *costs.entry(callback).or_default() += uptime() - started;
        }
        result.map_err(|fault| self.blame(fault, &Place::at(self.definition(callback))))
    }

    #[inline]
    pub fn call(&self, callback: Callback, args: &[Arg]) -> Result<(), Fault> {
        let stack = self.stack();
        self.charged(callback, || stack.call(|| push_call(stack, callback, args)))
    }

    #[inline]
    pub fn call_all(&self, callbacks: &[Callback], args: &[Arg]) -> Result<(), Fault> {
        for &callback in callbacks {
            self.call(callback, args)?;
        }
        Ok(())
    }

    /// Leaves the callback's answer on the stack, and gives its index.
    #[inline]
    pub(super) fn call_for_value(&self, callback: Callback, args: &[Arg]) -> Result<Index, Fault> {
        let stack = self.stack();
        self.charged(callback, || stack.call_for_value(|| push_call(stack, callback, args)))
    }

    /// A callback's answer, as `read` makes sense of it.
    #[inline]
    pub fn call_and_read<T>(
        &self,
        callback: Callback,
        args: &[Arg],
        read: impl FnOnce(Scalar) -> T,
    ) -> Result<T, Fault> {
        let answer = self.call_for_value(callback, args)?;
        let read = read(self.stack().scalar(answer).get());
        self.stack().pop(1);
        Ok(read)
    }

    /// A callback's answer, which must be text or a number.
    pub fn ask_for_text(&self, callback: Callback, args: &[Arg]) -> Result<String, Fault> {
        let answer = self.call_for_value(callback, args)?;
        let stack = self.stack();
        let text = stack.as_text(answer).map(|text| shorten(&String::from_utf8_lossy(&text), LONGEST_ANSWER));
        let text = text.ok_or_else(|| stack.mismatch(answer, "the text of an item", "a string"));
        stack.set_top(answer - 1);
        text.map_err(|fault| self.blame(fault, &Place::at(self.definition(callback))))
    }

    /// What a function of the world answers, which must be a number.
    pub fn ask_for_number(&self, callback: Callback) -> Result<f64, Fault> {
        let number = self.call_and_read(callback, &[Arg::World], |answer| answer.number("the function's answer"))?;
        number.map_err(|fault| self.blame(fault, &Place::at(self.definition(callback))))
    }

    /// Whether a callback's answer is true in Lua's sense.
    #[inline]
    pub fn ask(&self, callback: Callback, args: &[Arg]) -> Result<bool, Fault> {
        self.call_and_read(callback, args, |answer| !answer.is_false())
    }
}

impl Script {
    /// Says what `draw:key_name` gives for each action, by input bit.
    pub fn name_keys(&self, names: Vec<String>) {
        self.context().key_names.replace(names);
    }
}
