//! Runs every script once in a fresh sandbox, and turns what they declared into content.

mod declare;
mod modules;
mod program;

pub use modules::module_key;

use super::context::{Context, Loaded, Loading, Native, Returns, Stack, Test};
use super::lua::Vm;
use super::value::push_data;
use super::{api, sandbox};
use crate::content::{self, Content, SpawnRule};
use crate::digest::Digest;
use crate::fault::{Fault, FaultKind, Faults};
use crate::heap::Program;
use crate::render::Atlas;
use crate::values::Scalar;
use std::sync::Arc;

const MOST_UNFINISHED_REPORTED: usize = 10;

/// What a load finds besides the content.
pub struct Found {
    pub tests: Vec<Test>,
    pub program: Arc<Program>,
}

/// Leaves the content in the context.
pub fn load(vm: &Vm<Context>) -> Result<Found, Faults> {
    let stack = vm.stack();
    let context = stack.context();
    stack.make_registry_tables();
    api::install(stack);
    sandbox::build(stack, &api::TEST_NATIVES, |globals| declare::install(stack, globals))?;
    modules::compile_all(vm)?;
    let loading = run_scripts(vm)?;

    let content = Arc::new(content::build(&loading.declarations, &context.sources)?);
    let mut rules = Vec::new();
    for spawner in &content.spawners {
        rules.push(spawner.rules.iter().map(|rule| register_rule(stack, &content, rule)).collect::<Result<_, _>>()?);
    }
    let atlas = Arc::new(Atlas::new(Some(&content)));
    let members = api::members(stack, &content);
    let selectors_hash = content.schema.selectors.iter().fold(0, |earlier, name| Digest::of(earlier, name.as_bytes()));
    context.loaded.get_or_init(|| Loaded { content, atlas, members, rules, selectors_hash });
    Ok(Found { program: program::read(stack, &loading.tests), tests: loading.tests })
}

fn run_scripts(vm: &Vm<Context>) -> Result<Loading, Faults> {
    let stack = vm.stack();
    let _scope = vm.start_metered_scope();
    modules::run_all(stack)?;
    let loading = stack.context().loading.take().expect("a state loads once");
    let mut faults = Vec::new();
    for begun in loading.begun.iter().filter(|begun| !begun.has_table).take(MOST_UNFINISHED_REPORTED) {
        let fault = Fault::new(format!("{} \"{}\" needs a table of fields after it", begun.what, begun.name));
        faults.push(stack.context().sources.place(fault.of_kind(FaultKind::Declaration), begun.pos, ""));
    }
    if !faults.is_empty() {
        return Err(Faults(faults));
    }
    stack.call_prelude("seal", || {})?;
    stack.set_top(0);
    Ok(loading)
}

/// Makes the table that `allow` and `place` get for a rule, and gives its slot.
fn register_rule(stack: Stack, content: &Content, rule: &SpawnRule) -> Result<u32, Fault> {
    push_data(stack, &rule.table)?;
    let table = stack.top();
    let name = &content.kinds[rule.kind].name;
    // A shared name reads differently in each pack, so it cannot lie in the table.
    if content.schema.scopes.is_shared(name) {
        stack.put(table, "type", Scalar::Nil);
    }
    let metatable = stack.push_table(0, 1);
    stack.push_str(name);
    stack.push_closure(&Native::new(missing_from_rule), 1);
    stack.set_field(metatable, "__index");
    stack.set_metatable(table);
    let slot = stack.register();
    let path = Digest::of(4, name.as_bytes());
    stack.context().registered.names.borrow_mut().insert(slot, path);
    Ok(slot)
}

/// A rule may lack a field that any rule can have. Other names are misspelt. The upvalue is its type's name.
fn missing_from_rule(context: &Context, stack: Stack) -> Returns {
    match stack.scalar(2).get() {
        Scalar::Text("type") => {
            let name = stack.string(stack.upvalue(1), "type")?;
            stack.give(Scalar::Text(context.content().schema.scopes.as_written_by(&name, stack)))
        }
        Scalar::Text(name) if content::RULE_FIELDS.contains(&name) => stack.give(Scalar::Nil),
        _ => Err(sandbox::not_among(stack, "rule", 2, 1)),
    }
}
