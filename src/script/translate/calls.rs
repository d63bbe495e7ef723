//! Translates calls: a helper's code takes the place of its call, and some built-in functions have nodes of their own.

use super::arithmetic::{FLOAT_FUNCTIONS, Operator};
use super::atom::Atom;
use super::builder::{Builder, Reason};
use super::cached_read::{READING_METHODS, ReadKind};
use super::program::{ALWAYS, Id, NIL, Op};
use super::walk::Walk;
use crate::content::{Group, Outsider};
use crate::heap::bytecode::Function;
use crate::script::context::Registry;
use crate::values::Scalar;
use std::f64::consts::PI;

/// Of helpers that call helpers.
const MOST_DEPTH: usize = 8;

/// Besides the [`FLOAT_FUNCTIONS`].
const MATH: [&str; 13] =
    ["abs", "ceil", "deg", "floor", "fmod", "max", "min", "modf", "rad", "random", "sqrt", "tointeger", "type"];

impl Builder<'_> {
    /// Gives so many results as are `wanted`, or with `None` all.
    pub fn call(&mut self, callee: Id, arguments: &[Id], wanted: Option<usize>) -> Result<Vec<Id>, Reason> {
        let refusal = self.names.get(&callee).map_or("a call".to_owned(), |name| format!("a call of `{name}`"));
        let mut functions = self.guesses(callee);
        functions.retain(|guess| matches!(guess, Atom::Function(_)));
        if functions.is_empty() {
            return Err(refusal);
        }
        self.expect_one_of(callee, &functions);

        let mut returned = None;
        for &function in &functions {
            let closure = self.constant(function);
            let is_called = if functions.len() == 1 { ALWAYS } else { self.same(callee, closure) };
            self.only_if(is_called, |builder| {
                let merged = builder.call_known(function, arguments, wanted).and_then(|results| {
                    let mut results = results.ok_or_else(|| refusal.clone())?;
                    results.resize(wanted.unwrap_or(results.len()), NIL);
                    builder.merge_results(&mut returned, results)
                });
                if let Err(reason) = merged {
                    builder.leave(reason);
                }
            });
        }
        returned.map(|way| way.values).ok_or(refusal)
    }

    /// `None` if there is nothing more to say than that the function is not understood.
    fn call_known(
        &mut self,
        function: Atom,
        arguments: &[Id],
        wanted: Option<usize>,
    ) -> Result<Option<Vec<Id>>, Reason> {
        let index = self.numbering.push(self.stack, function);
        let address = self.stack.address(index);
        let in_a_pack = self.stack.written_at(index).zip(self.stack.pointer(index));
        let in_a_pack = in_a_pack.map(|(pos, function)| (pos, self.stack.dump(self.stack.code_of(function))));
        self.stack.set_top(index - 1);
        let Some((pos, dump)) = in_a_pack else { return self.call_built_in(function, address, arguments, wanted) };
        if self.depth == MOST_DEPTH {
            return Err("calls that nest too deeply".to_owned());
        }

        let closure = self.constant(function);
        let place_of_call = std::mem::replace(&mut self.pos, pos);
        self.depth += 1;
        let results = Walk::new(self, closure, &Function::read(&dump), wanted).run(arguments);
        self.depth -= 1;
        // No line calls the callback itself.
        self.pos = if self.depth == 0 { pos } else { place_of_call };
        Ok(results)
    }

    fn call_built_in(
        &mut self,
        function: Atom,
        address: usize,
        arguments: &[Id],
        wanted: Option<usize>,
    ) -> Result<Option<Vec<Id>>, Reason> {
        let mut of_floats = FLOAT_FUNCTIONS.iter().map(|function| function.name);
        if let Some(name) = of_floats.find(|name| self.address_in_prelude(&["native", name]) == address) {
            return Ok(self.float_function(name, arguments).map(|result| vec![result]));
        }
        if let Some(name) = MATH.iter().find(|name| self.address_in_prelude(&["libraries", "math", name]) == address) {
            return self.math(name, arguments);
        }
        if let (true, &[condition, ..]) = (self.address_in_prelude(&["api", "assert"]) == address, arguments) {
            let fails = self.not(condition);
            self.leave_if(fails, "an `assert` that fails".to_owned());
            return Ok(Some(arguments.to_vec()));
        }
        match arguments {
            &[own, name, ref options @ ..]
                if self.fire_method == Some(function)
                    && self.op(own) == Op::Own(Group::Entity)
                    && options.len() <= 1 =>
            {
                Ok(self.fire(name, options.first().copied())?.map(|()| Vec::new()))
            }
            [world, rest @ ..] if self.as_constant(*world) == Some(Atom::world()) => {
                Ok(self.world_method(function, rest, wanted))
            }
            _ => Ok(None),
        }
    }

    /// The name of the built-in iterator that a node is expected to be.
    pub fn iterator_called(&mut self, callee: Id) -> Option<&'static str> {
        let [function] = self.guesses(callee)[..] else { return None };
        let index = self.numbering.push(self.stack, function);
        let is_ipairs = self.stack.address(index) == self.address_in_prelude(&["api", "ipairs"]);
        self.stack.set_top(index - 1);
        let name = if is_ipairs { "ipairs" } else { self.is_world_method(function, "each").then_some("each")? };
        self.expect_one_of(callee, &[function]);
        Some(name)
    }

    fn is_world_method(&mut self, function: Atom, name: &str) -> bool {
        let key = self.numbering.text(name.as_bytes());
        key.and_then(|key| self.entry_now(Atom::world(), key)) == Some(function)
    }

    /// Built-in functions are known by their addresses, whatever name a script has for them.
    fn address_in_prelude(&self, path: &[&str]) -> usize {
        let prelude = self.stack.push_registry(Registry::Prelude);
        let value = path.iter().fold(prelude, |table, name| self.stack.push_field(table, name));
        let address = self.stack.address(value);
        self.stack.set_top(prelude - 1);
        address
    }

    fn float_function(&mut self, name: &str, arguments: &[Id]) -> Option<Id> {
        let index =
            FLOAT_FUNCTIONS.iter().position(|known| known.name == name && known.arguments == arguments.len())?;
        Some(self.binary(Operator::Function(index as u8), *arguments.first()?, *arguments.last()?))
    }

    fn math(&mut self, name: &str, arguments: &[Id]) -> Result<Option<Vec<Id>>, Reason> {
        let result = match (name, arguments) {
            ("abs", &[x]) => self.unary(Operator::Absolute, x),
            ("ceil", &[x]) => self.unary(Operator::Ceiling, x),
            ("floor", &[x]) => self.unary(Operator::Floor, x),
            ("sqrt", &[x]) => self.unary(Operator::SquareRoot, x),
            ("deg", &[x]) => self.with_float(Operator::Multiply, x, 180.0 / PI),
            ("rad", &[x]) => self.with_float(Operator::Multiply, x, PI / 180.0),
            ("fmod", &[x, y]) => self.binary(Operator::Remainder, x, y),
            ("min" | "max", &[first, _, ..]) => self.extreme(name == "max", first, &arguments[1..]),
            ("modf", &[x]) => {
                let whole = self.unary(Operator::Truncate, x);
                let fraction = self.binary(Operator::Subtract, x, whole);
                // It is always a float, and never a negative zero.
                return Ok(Some(vec![whole, self.with_float(Operator::Add, fraction, 0.0)]));
            }
            ("tointeger", &[x]) => {
                let whole = self.unary(Operator::Floor, x);
                let is_whole = self.same(whole, x);
                self.choose(is_whole, whole, NIL)
            }
            ("type", &[x]) => {
                // This fails for what is no number.
                let number = self.unary(Operator::Absolute, x);
                let is_integer = self.add(Op::IsInteger, &[number]);
                let [integer, float] = [self.text(b"integer")?, self.text(b"float")?];
                self.choose(is_integer, integer, float)
            }
            ("random", _) if arguments.len() <= 2 => self.random(arguments)?,
            _ => return Ok(None),
        };
        Ok(Some(vec![result]))
    }

    fn with_float(&mut self, operator: Operator, x: Id, float: f64) -> Id {
        let float = self.constant(Atom::float(float));
        self.binary(operator, x, float)
    }

    /// Of equal numbers the first counts, which decides whether the result is an integer.
    fn extreme(&mut self, wants_largest: bool, first: Id, others: &[Id]) -> Id {
        let mut best = first;
        for &other in others {
            let is_better = self.add(Op::Less, &if wants_largest { [best, other] } else { [other, best] });
            best = self.choose(is_better, other, best);
        }
        best
    }

    /// A row can know where in the stream its numbers are only if every row draws as many.
    fn random(&mut self, arguments: &[Id]) -> Result<Id, Reason> {
        if self.when != ALWAYS {
            let reason = "a random number that only some turns draw".to_owned();
            self.program.draws_in_a_branch = true;
            if !self.expects_draws {
                return Err(reason);
            }
            let here = std::mem::replace(&mut self.when, ALWAYS);
            let elsewhere = self.not(here);
            self.leave_if(elsewhere, reason);
            self.when = here;
        }
        self.program.draws += 1;
        let op = Op::Random { draw: self.program.draws - 1, is_whole: !arguments.is_empty() };
        Ok(match *arguments {
            [high] => {
                let one = self.constant(Atom::Int(1));
                self.add(op, &[one, high])
            }
            _ => self.add(op, arguments),
        })
    }

    fn world_method(&mut self, function: Atom, arguments: &[Id], wanted: Option<usize>) -> Option<Vec<Id>> {
        // It has one result or two, which only a caller that takes all can tell.
        if wanted.is_some() && self.is_world_method(function, "raycast") {
            return self.raycast(arguments);
        }
        if arguments.len() == 2 && self.is_world_method(function, "tile") {
            self.add(Op::Ask(ReadKind::Tiles), &[]);
            return Some(vec![self.add(Op::Tile, arguments)]);
        }
        if self.is_world_method(function, "nearest") {
            return self.nearest(arguments).map(|result| vec![result]);
        }
        let index = READING_METHODS.iter().position(|method| self.is_world_method(function, method.name))?;
        (arguments.len() <= READING_METHODS[index].arguments).then(|| self.ask_world(index, arguments))
    }

    /// Notes that the program lists or counts the type or layer that a node names, which may be any.
    pub fn watch(&mut self, name: Id) {
        let content = self.stack.context().content();
        match self.as_text(name).and_then(|name| content.selector(Scalar::Text(&name), Outsider).ok()) {
            Some(selector) => self.program.watched.extend(&content.selectors[selector]),
            None => self.program.watched.extend(0..content.kinds.len()),
        }
    }

    fn ask_world(&mut self, method: usize, arguments: &[Id]) -> Vec<Id> {
        if let ("first" | "count", &[name]) = (READING_METHODS[method].name, arguments) {
            self.watch(name);
        }
        let topics =
            (0..READING_METHODS[method].results).map(|result| ReadKind::Method { index: method as u8, result });
        topics.map(|topic| self.add(Op::Ask(topic), arguments)).collect()
    }

    fn nearest(&mut self, arguments: &[Id]) -> Option<Id> {
        let (&[x, y, name], optional @ ([] | [_] | [_, _])) = arguments.split_first_chunk()? else { return None };
        let selector = self.search_among(name)?;
        Some(self.add(Op::Nearest(selector), &[&[x, y], optional].concat()))
    }

    /// The rows that go on to look at the contact take their turns in Lua.
    fn raycast(&mut self, arguments: &[Id]) -> Option<Vec<Id>> {
        let (ends, &[name]) = arguments.split_first_chunk::<4>()? else { return None };
        let selector = self.search_among(name)?;
        self.add(Op::Ask(ReadKind::Tiles), &[]);
        let hit = self.add(Op::Raycast(selector), ends);
        let contact = self.constant(Atom::UNSEEN);
        Some(vec![hit, self.choose(hit, contact, NIL)])
    }

    /// Gives the selector.
    pub fn search_among(&mut self, name: Id) -> Option<usize> {
        let content = self.stack.context().content();
        let selector = content.selector(Scalar::Text(&self.as_text(name)?), Outsider).ok()?;
        for &kind in &content.selectors[selector] {
            self.program.searched.insert(kind);
        }
        // By this read the program learns of a newcomer.
        self.ask_world(READING_METHODS.iter().position(|method| method.name == "count")?, &[name]);
        Some(selector)
    }
}
