//! What has been made from an asset's bytes, such as its decoded frames. It lasts for as long as the file stays the
//! same, so a save decodes only what it has changed.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

/// A sheet may be cut in many ways while a designer looks for the right one.
const MOST_RESULTS: usize = 8;

#[derive(Clone, Default)]
pub struct Memo(Arc<Mutex<Vec<Box<dyn Any + Send>>>>);

impl Memo {
    /// What `make` gives, or has given before for an equal `key`. A failure is not kept.
    pub fn get_or_make<Key, Made, Failure>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<Made, Failure>,
    ) -> Result<Made, Failure>
    where
        Key: PartialEq + Send + 'static,
        Made: Clone + Send + 'static,
    {
        let mut results = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut of_this_type = results.iter().filter_map(|result| result.downcast_ref::<(Key, Made)>());
        if let Some((_, made)) = of_this_type.find(|(known, _)| *known == key) {
            return Ok(made.clone());
        }
        let made = make()?;
        results.truncate(MOST_RESULTS - 1);
        results.insert(0, Box::new((key, made.clone())));
        Ok(made)
    }
}
