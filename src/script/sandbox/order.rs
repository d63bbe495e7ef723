//! The natives behind `pairs` and `next`, which go in the same order in every run.

use super::smallest;
use crate::fault::Fault;
use crate::script::context::{Context, Native, Returns, Stack};
use crate::script::value::{SortKey, unordered};
use crate::values::Scalar;

pub const NATIVES: [(&str, Native); 4] = [
    ("sorted_keys", Native::new(sorted_keys)),
    ("first_key", Native::new(first_key)),
    ("is_unwalked", Native::new(is_unwalked)),
    ("scope", Native::new(scope)),
];

/// Checks that argument 1 is a table, and notes that a walk over it begins.
fn begin_walk(context: &Context, stack: Stack, name: &str) -> Result<(), Fault> {
    let birth = stack.birth(1).filter(|_| stack.is_table(1)).ok_or_else(|| stack.mismatch(1, name, "a table"))?;
    if stack.is_of_this_scope(birth) {
        let mut walked = context.walked.borrow_mut();
        if walked.scope != stack.meter().scopes_started() {
            walked.scope = stack.meter().scopes_started();
            walked.tables.clear();
        }
        walked.tables.insert(birth);
    }
    Ok(())
}

/// Whether it is certain that no key of a table has ever been given out. Of an older table that cannot be known, since
/// it may have been restored.
fn is_unwalked(context: &Context, stack: Stack) -> Returns {
    let is_unwalked = |birth| stack.is_of_this_scope(birth) && !context.walked.borrow().tables.contains(&birth);
    stack.give(Scalar::Bool(stack.birth(1).is_some_and(is_unwalked)))
}

/// The keys of argument 1, all of which must have an order.
fn orderable_keys(stack: Stack<'_>) -> Result<Vec<SortKey<'_>>, Fault> {
    let keys = stack.unsorted_keys(1)?;
    if keys.is_complete { Ok(keys.list) } else { Err(unordered()) }
}

fn sorted_keys(context: &Context, stack: Stack) -> Returns {
    begin_walk(context, stack, "pairs")?;
    stack.push_sorted(orderable_keys(stack)?);
    Ok(1)
}

fn first_key(context: &Context, stack: Stack) -> Returns {
    begin_walk(context, stack, "next")?;
    stack.set_top(1);
    if smallest::push_known(context, stack) {
        return Ok(1);
    }
    let keys = orderable_keys(stack)?;
    match keys.iter().min_by(|a, b| a.order(b)) {
        Some(key) => key.push(stack),
        None => stack.push_nil(),
    }
    smallest::remember(context, stack, keys);
    Ok(1)
}

/// The number of the load, tick or draw that is running, by which a cache can tell that it is stale.
fn scope(_: &Context, stack: Stack) -> Returns {
    stack.give(Scalar::Int(stack.meter().scopes_started() as i64))
}
