//! Something that a verdict should not be read without.

use crate::support::blob::Blob;

#[derive(Clone)]
pub struct Warning {
    pub text: String,
    /// For the report to keep and name.
    pub input: Option<Blob>,
}

impl Warning {
    pub fn about(input: &Blob, text: String) -> Warning {
        Warning { text, input: Some(input.clone()) }
    }
}

impl<T: Into<String>> From<T> for Warning {
    fn from(text: T) -> Warning {
        Warning { text: text.into(), input: None }
    }
}
