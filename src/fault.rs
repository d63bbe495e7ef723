//! What is wrong with a pack, and where. The terminal and the window show the same text.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

/// One error or warning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault(Box<Details>);

/// What sort of thing went wrong. Code decides by this, and never by a message's wording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A script failed, or asked for something wrong. It does so on every machine.
    #[default]
    Script,
    /// A script does not compile, or what it declares is wrong.
    Declaration,
    /// No longer given: `state` may hold anything.
    NotData,
    /// One of the stated counts, such as that of entities, would be exceeded.
    Limit,
    /// The scripts have used up their allowance of work. They do so at the same place on every machine.
    Time,
    /// The scripts hold too much memory.
    Memory,
    /// A file cannot be found, read, understood or written.
    File,
    /// The command line names something that the game does not have.
    Usage,
    /// A bug in Moonbox.
    Internal,
}

/// A line of a file, which means the same under any version of the scripts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SourceLine {
    /// As messages name it.
    pub file: String,
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A call that was running.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CallFrame {
    pub line: SourceLine,
    /// Its locals and what it has captured, each as `fuel = 3`.
    pub variables: Vec<String>,
    /// The id of the first entity among them.
    pub entity: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    kind: FaultKind,
    /// The name that the fault is about, which is underlined where the line has it.
    subject: Option<String>,
    warning: bool,
    message: String,
    file: Option<String>,
    line: u32,
    source: String,
    span: Option<Range<usize>>,
    help: Option<String>,
    notes: Vec<String>,
    /// Innermost first.
    frames: Vec<CallFrame>,
    /// The id of the entity whose turn it was.
    entity: Option<u64>,
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Counted from 1.
    pub fn line(&self) -> Option<u32> {
        Some(self.0.line).filter(|&line| line > 0)
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: shorten(&message.into(), 600), ..Details::default() }))
    }

    pub(crate) fn of_kind(mut self, kind: FaultKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// A fault of the kind [`FaultKind::Limit`].
    pub(crate) fn past_limit(message: impl Into<String>) -> Self {
        Self::new(message).of_kind(FaultKind::Limit)
    }

    /// A fault of the kind [`FaultKind::File`].
    pub(crate) fn with_a_file(message: impl Into<String>) -> Self {
        Self::new(message).of_kind(FaultKind::File)
    }

    pub(crate) fn about(mut self, name: &str) -> Self {
        self.0.subject = Some(shorten(name, 200));
        self
    }

    pub(crate) fn subject(&self) -> Option<&str> {
        self.0.subject.as_deref()
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file = Some(file.to_string());
        self
    }

    /// Points at a line of `text`, and at the bytes `span` of that line if they are known.
    pub(crate) fn at_line(mut self, text: &str, line: u32, span: Option<Range<usize>>) -> Self {
        let source = text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default().trim_end();
        self.0.line = line;
        self.0.source = shorten(source, 2000);
        self.0.span = span;
        self
    }

    /// Points at bytes of the whole `text`.
    pub(crate) fn at_bytes(self, text: &str, span: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let column = before.len() - before.rfind('\n').map_or(0, |at| at + 1);
        self.at_line(text, before.matches('\n').count() as u32 + 1, Some(column..column + span.len()))
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into().or(self.0.help);
        self
    }

    pub(crate) fn with_note(mut self, note: String) -> Self {
        self.0.notes.push(note);
        self
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The line that it points at, as it is written.
    pub(crate) fn source(&self) -> &str {
        &self.0.source
    }

    /// The bytes of that line that are meant.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    pub(crate) fn reworded(mut self, message: &str) -> Self {
        self.0.message = message.to_owned();
        self
    }

    pub(crate) fn with_frames(mut self, frames: Vec<CallFrame>) -> Self {
        self.0.frames = frames;
        self
    }

    pub(crate) fn frames(&self) -> &[CallFrame] {
        &self.0.frames
    }

    #[cold]
    pub(crate) fn in_the_turn_of(mut self, entity: u64) -> Self {
        self.0.entity = Some(entity);
        self
    }

    /// The id of the entity that it is most likely about.
    pub(crate) fn entity(&self) -> Option<u64> {
        self.0.entity.or_else(|| self.0.frames.iter().rev().find_map(|frame| frame.entity))
    }

    pub(crate) fn source_line(&self) -> Option<SourceLine> {
        Some(SourceLine { file: self.0.file.clone()?, line: self.line()? })
    }

    fn note_of(&self, frame: &CallFrame) -> Option<String> {
        let variables = frame.variables.join(", ");
        match (Some(&frame.line) == self.source_line().as_ref(), variables.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!("where {variables}")),
            (false, true) => Some(format!("called from {}", frame.line)),
            (false, false) => Some(format!("called from {}, where {variables}", frame.line)),
        }
    }

    pub(crate) fn warning(mut self) -> Self {
        self.0.warning = true;
        self
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.0.warning
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details { warning, message, file, line, source, span, help, notes, frames, .. } = &*self.0;
        let level = if *warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(message.as_str()));
        match file {
            Some(file) if !source.is_empty() => {
                let whole = source.len() - source.trim_start().len()..source.len();
                let span = span.clone().filter(|span| !span.is_empty() && source.get(span.clone()).is_some());
                let snippet = Snippet::source(source.as_str()).path(file.as_str()).line_start(*line as usize);
                group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.unwrap_or(whole))));
            }
            Some(file) if *line > 0 => group = group.element(Origin::path(file.as_str()).line(*line as usize)),
            Some(file) => group = group.element(Origin::path(file.as_str())),
            None => {}
        }
        let notes = frames.iter().filter_map(|frame| self.note_of(frame)).chain(notes.iter().cloned());
        let group = group
            .elements(notes.map(|note| Level::NOTE.message(printable(&note))))
            .elements(help.iter().map(|help| Level::HELP.message(printable(help))));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Fault {}

/// Everything that one load found wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults(pub Vec<Fault>);

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Faults {}

pub(crate) fn shorten(text: &str, most: usize) -> String {
    if text.len() <= most { text.to_owned() } else { format!("{}...", &text[..text.floor_char_boundary(most)]) }
}

/// A stranger's text must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '\u{fffd}' } else { c }).collect()
}

/// The known name that `name` is most likely a slip for.
pub(crate) fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let name = shorten(name, 60).trim().to_lowercase();
    let distance = |other: &S| {
        let other = shorten(other.as_ref(), 60).to_lowercase();
        crate::meter::charge(100 + 4 * name.len() * other.len());
        strsim::damerau_levenshtein(&name, &other)
    };
    let scored = known.into_iter().map(|other| (distance(&other), other));
    let close = scored.filter(|(distance, _)| *distance <= (name.len() / 3).max(1));
    close.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, other)| other)
}

/// Help for an unknown name: the nearest known one, or else the choices.
pub(crate) fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    if let Some(close) = nearest(name, &known) {
        return Some(format!("did you mean `{}`?", close.as_ref()));
    }
    let choices = known.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    (!known.is_empty()).then(|| format!("known here: {}", shorten(&choices, 400)))
}
