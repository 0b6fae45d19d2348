//! A progress bar on stderr, where that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::RwLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::style::count;
use super::wording;
use crate::campaign::Event;
use crate::support::units;

pub struct Progress {
    is_visible: bool,
    bar: RwLock<Option<ProgressBar>>,
}

impl Progress {
    pub fn new(is_wanted: bool) -> Progress {
        Progress { is_visible: is_wanted && io::stderr().is_terminal(), bar: RwLock::default() }
    }

    pub fn observe(&self, event: Event) {
        if !self.is_visible {
            return;
        }
        match event {
            Event::Stage { stage, total } => self.begin(wording::stage(stage), total),
            Event::Step => self.bar.read().unwrap().iter().for_each(|bar| bar.inc(1)),
            Event::Smaller { input } => self.tell(&format!("down to {}", count(input.values, "value"))),
            Event::Tested { .. } | Event::Failing { .. } => {}
            Event::Slower { cpu, .. } => self.tell(&format!("up to {}", units::time(cpu))),
        }
    }

    /// Hides the bar while something is printed.
    pub fn around(&self, print: impl FnOnce()) {
        match &*self.bar.read().unwrap() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn tell(&self, message: &str) {
        self.bar.read().unwrap().iter().for_each(|bar| bar.set_message(message.to_owned()));
    }

    fn begin(&self, doing: &'static str, total: Option<u64>) {
        self.clear();
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{spinner} {prefix} [{bar:30}] {human_pos}/{human_len}  {elapsed}")
            }
            None => (ProgressBar::no_length(), "{spinner} {prefix}: {human_pos}  {elapsed}  {msg}"),
        };
        let style =
            ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ");
        let bar = bar.with_style(style).with_prefix(doing);
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.bar.write().unwrap() = Some(bar);
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar.write().unwrap().take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
