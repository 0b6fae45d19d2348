//! Which system this is, for tables that differ between systems.

use strum::Display;

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum System {
    Linux,
    #[strum(to_string = "macOS")]
    MacOs,
    Windows,
}

impl System {
    pub const HERE: System = if cfg!(windows) {
        System::Windows
    } else if cfg!(target_os = "macos") {
        System::MacOs
    } else {
        System::Linux
    };

    /// The keys that end what is typed.
    pub fn end_of_input(self) -> &'static str {
        if self == System::Windows { "Ctrl-Z and then Enter" } else { "Ctrl-D" }
    }
}

pub const IS_X86: bool = cfg!(any(target_arch = "x86_64", target_arch = "x86"));
