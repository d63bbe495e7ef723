//! The input of every tick of a run. A game that is played by buttons alone keeps nothing else.

use crate::world::TickInput;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    buttons: Vec<u64>,
    /// All of the input, from the first tick that has more than buttons. `buttons` ends before it.
    whole: Vec<TickInput>,
}

impl Inputs {
    pub fn len(&self) -> usize {
        self.buttons.len() + self.whole.len()
    }

    pub fn get(&self, index: usize) -> Option<TickInput> {
        match self.buttons.get(index) {
            Some(&buttons) => Some(TickInput::holding(buttons)),
            None => self.whole.get(index - self.buttons.len()).copied(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = TickInput> {
        self.buttons.iter().copied().map(TickInput::holding).chain(self.whole.iter().copied())
    }

    pub fn push(&mut self, input: TickInput) {
        if self.whole.is_empty() && input == TickInput::holding(input.buttons) {
            self.buttons.push(input.buttons);
        } else {
            self.whole.push(input);
        }
    }

    pub fn truncate(&mut self, ticks: usize) {
        self.buttons.truncate(ticks);
        self.whole.truncate(ticks - self.buttons.len());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.buttons[..]) + size_of_val(&self.whole[..])
    }
}

impl FromIterator<TickInput> for Inputs {
    fn from_iter<I: IntoIterator<Item = TickInput>>(all: I) -> Self {
        let mut inputs = Self::default();
        for input in all {
            inputs.push(input);
        }
        inputs
    }
}
