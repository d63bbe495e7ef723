//! Lua that a designer types while the game runs: a line of the console, or an expression to watch.

use super::Script;
use crate::fault::{Fault, FaultKind};
use crate::heap::Id;
use crate::limits;
use crate::pack::{SourceFile, file_level_locals, text_at, tokens};
use crate::script::context::{Access, Context, Drawing, Registry, Stack, TYPED_CHUNK, without_chunk_name};
use crate::script::load::module_key;
use crate::script::lua::Index;
use crate::script::mirror;
use crate::values::{Shown, is_lua_name};
use crate::world::{Handle, Object};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Compiled expressions are kept, since a graph asks for each in every tick. So many at most.
const MOST_KEPT: usize = 64;
/// Their place in [`Registry::Spares`].
const KEPT: i64 = 3;

/// Replays store this as it is, so its fields may not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    pub code: String,
    /// The id of the entity that is `self`. Without one, that is the world.
    pub entity: Option<u64>,
    /// The [key](Script::file_key) of the file whose locals and globals come first. Without one, those of the game do.
    pub file: Option<String>,
}

/// What came of running a line that was not allowed to change anything.
pub struct Attempt {
    pub values: Result<Vec<Shown>, Fault>,
    pub wants_to_change: bool,
}

/// What a file-level local is by now.
enum Local {
    Variable(Id),
    /// No function uses it, so Lua has let it go, but its value is written out in the file.
    Constant(String),
}

fn usage(message: String) -> Fault {
    Fault::new(message).of_kind(FaultKind::Usage)
}

/// The names in some Lua, apart from those of fields and methods.
fn free_names(code: &str) -> BTreeSet<&str> {
    let tokens = tokens(code);
    let is_free = |&index: &usize| index == 0 || !matches!(text_at(&tokens, index - 1), "." | ":");
    (0..tokens.len()).filter(is_free).map(|index| tokens[index].text).filter(|text| is_lua_name(text)).collect()
}

/// Calls the function on top with `self` and `world`, and gives all its results.
fn call(stack: Stack, expression: &Expression, most_values: usize) -> Result<Vec<Shown>, Fault> {
    let function = stack.top();
    let own = match expression.entity {
        Some(id) => stack.context().world.borrow().living_with_id(id).map(|entity| entity.handle),
        None => Some(Handle::WORLD),
    };
    let first = stack.call_for_values(|| {
        stack.push_copy(function);
        match own {
            Some(own) => Object::of_owner(own).push(stack),
            None => stack.push_nil(),
        }
        Object::World.push(stack);
    });
    let last = stack.top().min(function + limits::PRINTED_LINES as Index);
    let values = first.map(|first| (first..=last).map(|index| stack.show(index, most_values)).collect());
    stack.set_top(function - 1);
    values.map_err(|fault| match fault.file() {
        Some(_) => fault,
        None => fault.clone().reworded(without_chunk_name(fault.message(), TYPED_CHUNK)),
    })
}

/// The value of an expression that has been [kept](Script::keep), in the middle of a tick.
pub(super) fn evaluate_now(stack: Stack, expression: &Expression, most_values: usize) -> Result<Shown, Fault> {
    stack.reserve(4)?;
    push_kept(stack, expression);
    let access = stack.context().access.replace(Access::Watching);
    let values = call(stack, expression, most_values);
    stack.context().access.set(access);
    Ok(values?.into_iter().next().unwrap_or_default())
}

fn key_of(expression: &Expression) -> String {
    format!("{}\n{}", expression.file.as_deref().unwrap_or_default(), expression.code)
}

/// Pushes nil if it is not among them.
fn push_kept(stack: Stack, expression: &Expression) {
    let kept = stack.push_from(Registry::Spares, KEPT);
    if stack.is_table(kept) {
        stack.push_field(kept, &key_of(expression));
        stack.keep_top_at(kept);
    }
}

impl Script {
    /// What an [`Expression`] knows a script by.
    pub fn file_key(&self, script: usize) -> String {
        module_key(&self.context().sources, script)
    }

    /// A local of one file. Fails for one that is gone, and whose value cannot be told.
    fn local_of(&self, script: &SourceFile, name: &str) -> Option<Result<Local, Fault>> {
        let variables = self.file_locals.get_or_init(|| self.program.file_locals());
        if let Some(&id) = variables.get(&(script.label.clone(), name.to_owned())) {
            return Some(Ok(Local::Variable(id)));
        }
        let is_mentioned = script.text.contains(name) && !script.is_library;
        let constant = is_mentioned.then(|| file_level_locals(script.code()))?.remove(name)?;
        let gone = || usage(format!("`{name}` of {} is gone, since no callback uses it", script.label));
        Some(constant.map(Local::Constant).ok_or_else(gone))
    }

    /// A name is a local of the chosen file, or else a global, or else a local of the one file that has it.
    fn local_named(&self, name: &str, chosen: Option<usize>, globals: Index) -> Result<Option<Local>, Fault> {
        let stack = self.stack();
        let scripts = &self.context().sources.scripts;
        if let Some(local) = chosen.and_then(|script| self.local_of(&scripts[script], name)) {
            return local.map(Some);
        }
        let is_global = !stack.is_nil(stack.push_field(globals, name));
        stack.pop(1);
        if is_global {
            return Ok(None);
        }
        let mut found = scripts.iter().filter_map(|script| Some((&script.label, self.local_of(script, name)?)));
        match (found.next(), found.next()) {
            (Some((first, _)), Some((second, _))) => {
                Err(usage(format!("`{name}` is a local of {first} and of {second}")))
            }
            (only, _) => only.map(|(_, local)| local).transpose(),
        }
    }

    /// Pushes the expression as a function of `self` and `world`. Call it inside a metered scope.
    fn compile(&self, expression: &Expression, takes_statements: bool) -> Result<(), Fault> {
        let stack = self.stack();
        let Context { sources, .. } = self.context();
        let code = &expression.code;
        if code.len() > limits::TYPED_BYTES {
            return Err(Fault::past_limit(format!("a line may have {} bytes", limits::TYPED_BYTES)));
        }
        let chosen = (0..sources.scripts.len()).find(|&script| Some(self.file_key(script)) == expression.file);
        let pack = chosen.map_or(sources.game_pack(), |script| sources.scripts[script].pack);
        let globals = stack.push_from(Registry::Environments, pack as i64);

        let mut preamble = String::new();
        let mut variables = Vec::new();
        let mut unusable = None;
        for name in free_names(code).into_iter().filter(|name| !matches!(*name, "self" | "world")) {
            match self.local_named(name, chosen, globals) {
                Ok(Some(Local::Variable(id))) => {
                    preamble += &format!("local {name} ");
                    variables.push((name, id));
                }
                Ok(Some(Local::Constant(value))) => preamble += &format!("local {name} <const> = {value} "),
                Ok(None) => {}
                Err(fault) => unusable = unusable.or(is_read_as_a_global(code, name).then_some(fault)),
            }
        }
        let compile = |body: &str| stack.compile(body.as_bytes(), TYPED_CHUNK, Some(globals));
        let syntax_error =
            |message: String| usage(format!("syntax error: {}", without_chunk_name(&message, TYPED_CHUNK)));
        // It is compiled by itself first, so that it cannot close the function that is put round it.
        let body = match compile(&format!("return {code}")) {
            Ok(()) => format!("return {code}"),
            Err(_) if takes_statements => compile(code).map(|()| code.clone()).map_err(syntax_error)?,
            Err(message) => return Err(syntax_error(message)),
        };
        unusable.map_or(Ok(()), Err)?;
        // All that the preamble can add is a write to a constant.
        let write_to_a_constant = |_| usage("no callback uses that local, so a write would change nothing".to_owned());
        compile(&format!("{preamble}return function(self, world, ...) {body}\nend")).map_err(write_to_a_constant)?;
        let chunk = stack.top();
        let function = stack.call_for_value(|| stack.push_copy(chunk))?;
        for (name, id) in variables {
            stack.share_variable(function, name, stack.bound(id));
        }
        stack.keep_top_at(globals);
        Ok(())
    }

    /// Compiles an expression, unless that has been done. Fails if it is none.
    pub fn keep(&self, expression: &Expression) -> Result<(), Fault> {
        let stack = self.stack();
        let _scope = self.start_metered_scope();
        push_kept(stack, expression);
        if !stack.is_nil(-1) {
            return Ok(());
        }
        let mut kept = stack.push_from(Registry::Spares, KEPT);
        if !stack.is_table(kept) || !stack.has_at_most(kept, MOST_KEPT) {
            kept = stack.push_table(0, 0);
            stack.push_copy(kept);
            stack.store_in(Registry::Spares, KEPT);
        }
        self.compile(expression, false)?;
        stack.set_field(kept, &key_of(expression));
        Ok(())
    }

    /// Between two ticks. Whatever the expression changes in Lua is put back.
    pub fn value_of(&self, expression: &Expression, most_values: usize) -> Result<Shown, Fault> {
        self.keep(expression)?;
        let mut value = Shown::Nil;
        let ask = || evaluate_now(self.stack(), expression, most_values).map(|given| value = given);
        self.run_read_only(Access::Watching, Drawing::default(), ask)?;
        Ok(value)
    }

    /// Runs a line of the console, which may change anything.
    pub fn run_line(&self, line: &Expression, most_values: usize) -> Result<Vec<Shown>, Fault> {
        self.compile(line, true)?;
        call(self.stack(), line, most_values)
    }

    /// The same, but the world is read-only, and what changes in Lua is put back.
    pub fn try_line(&self, line: &Expression, most_values: usize) -> Attempt {
        let before = self.heap();
        let mut values = Vec::new();
        let mut has_changed_lua = false;
        self.context().has_refused_a_change.set(false);
        let result = self.run_read_only(Access::Watching, Drawing::default(), || {
            let result = self.run_line(line, most_values).map(|given| values = given);
            has_changed_lua = !self.heap().has_the_values_of(&before);
            result
        });
        mirror::restore(self.stack(), &before);
        let wants_to_change = has_changed_lua || self.context().has_refused_a_change.get();
        Attempt { values: result.map(|_| values), wants_to_change }
    }
}

/// It is not if the code declares the name itself, or only has it as a key in a table.
fn is_read_as_a_global(code: &str, name: &str) -> bool {
    let tokens = tokens(code);
    let before = |index: usize| index.checked_sub(1).map_or("", |before| text_at(&tokens, before));
    let first = (0..tokens.len()).find(|&index| {
        let is_a_key = matches!(before(index), "{" | "," | ";") && text_at(&tokens, index + 1) == "=";
        tokens[index].text == name && !is_a_key && !matches!(before(index), "." | ":")
    });
    first.is_some_and(|index| !matches!(before(index), "local" | "for" | "function"))
}
