//! Why a sound file is refused, and what to do about it.

use crate::fault::Fault;
use crate::limits;
use symphonia::core::errors::Error;

#[derive(Debug, PartialEq)]
pub enum Unplayable {
    /// The name of a format or codec that has no decoder here.
    OtherFormat(String),
    UnknownFormat,
    Empty,
    /// What is wrong with the file.
    Damaged(&'static str),
    Rate(u32),
    TooLong,
    /// The other sounds leave no room for it.
    TooMuchSound,
}

impl From<Error> for Unplayable {
    fn from(error: Error) -> Self {
        match error {
            Error::DecodeError(cause) | Error::LimitError(cause) => Self::Damaged(cause),
            Error::Unsupported(feature) => Self::OtherFormat(format!("of an unusual kind ({feature})")),
            _ => Self::Damaged("it ends before its sound begins"),
        }
    }
}

impl Unplayable {
    pub fn fault(&self, name: &str) -> Fault {
        let about = |cause: &str| format!("cannot play `{name}`: {cause}");
        let convert = "export it as Ogg Vorbis, MP3, FLAC or 16-bit WAV; renaming the file is not enough".to_owned();
        match self {
            Self::OtherFormat(format) => Fault::new(about(&format!("it is {format}"))).with_help(convert),
            Self::UnknownFormat => Fault::new(about("it is not a WAV, Ogg, MP3 or FLAC file")).with_help(convert),
            Self::Empty => Fault::new(about("the file is empty")),
            Self::Damaged(cause) => {
                Fault::new(about(&format!("it is damaged ({cause})"))).with_help("export it again".to_owned())
            }
            Self::Rate(rate) => {
                let cause = format!("its sample rate of {rate} Hz is not between 1 and {} Hz", limits::SOUND_RATE);
                Fault::new(about(&cause)).with_help("export it at 44100 Hz".to_owned())
            }
            Self::TooLong => Fault::past_limit(about(&format!("it lasts more than {} seconds", limits::SOUND_SECONDS))),
            Self::TooMuchSound => {
                Fault::past_limit(about(&format!("the sounds add up to more than {} samples", limits::SOUND_FRAMES)))
            }
        }
    }
}
