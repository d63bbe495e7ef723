//! Finds the line, or the rule of the engine, that changes the value of an expression within one tick.
//!
//! The tick is played several times. Each line that begins, each call that ends and each rule that begins is a
//! *moment*, and the value is read at some of them. Every pass narrows the stretch that holds the last change.

use super::Script;
use super::expressions::{Expression, evaluate_now};
use crate::fault::CallFrame;
use crate::pack::Pos;
use crate::script::context::{Moment, Stack, Stream};
use crate::script::translate::Translating;
use crate::values::Shown;
use crate::world::Random;
use std::cell::RefCell;
use std::rc::Rc;

/// What was running at one moment.
#[derive(Clone, Default)]
pub struct Culprit {
    /// Innermost first. Empty if no script was running.
    pub frames: Vec<CallFrame>,
    /// The last rule of the engine that had begun, and the declaration that it went by.
    pub rule: Option<(&'static str, Option<Pos>)>,
}

/// What one pass over the tick is to find out.
pub struct Pass {
    pub expression: Expression,
    pub most_values: usize,
    /// The moments at which to read the value, in rising order.
    pub readings: Vec<usize>,
    /// The moment of which to note what is running.
    pub culprit: Option<usize>,
}

#[derive(Default)]
pub struct Findings {
    pub moments: usize,
    /// One for each reading, and `None` where the expression failed.
    pub values: Vec<Option<Shown>>,
    pub culprit: Culprit,
    rule: Option<(&'static str, Option<Pos>)>,
}

pub struct Tracing {
    findings: Rc<RefCell<Findings>>,
    /// As it was before. Translated callbacks have no lines.
    mode: Translating,
}

impl Findings {
    fn note(&mut self, pass: &Pass, stack: Stack, moment: Moment) {
        if pass.readings.get(self.values.len()) == Some(&self.moments) {
            let stream = stack.context().stream.replace(Stream::Throwaway(Random::default()));
            self.values.push(evaluate_now(stack, &pass.expression, pass.most_values).ok());
            stack.context().stream.set(stream);
        }
        if let Moment::Rule(name, pos) = moment {
            self.rule = Some((name, pos));
        }
        if pass.culprit == Some(self.moments) {
            // The function that is ending does no more.
            let first_level = matches!(moment, Moment::Return).into();
            self.culprit = Culprit { frames: stack.call_frames(first_level), rule: self.rule };
        }
        self.moments += 1;
    }
}

impl Script {
    /// The expression must have been [kept](Self::keep).
    pub fn begin_trace(&self, pass: Pass) -> Tracing {
        let findings = Rc::<RefCell<Findings>>::default();
        let shared = findings.clone();
        let observer = move |stack: Stack, moment| shared.borrow_mut().note(&pass, stack, moment);
        self.context().observer.replace(Some(Box::new(observer)));
        self.stack().set_traced(true);
        let mode = std::mem::replace(&mut self.translator.borrow_mut().mode, Translating::Never);
        Tracing { findings, mode }
    }

    pub fn end_trace(&self, tracing: Tracing) -> Findings {
        self.set_translating(tracing.mode);
        self.stack().set_traced(false);
        self.context().observer.take();
        tracing.findings.take()
    }

    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.stack().is_traced()
    }

    /// Says that a rule of the engine is about to change the world, in words that can follow "by".
    #[inline(always)]
    pub fn begin_rule(&self, name: &'static str, pos: Option<Pos>) {
        if self.is_traced() {
            self.stack().observe(Moment::Rule(name, pos));
        }
    }
}
