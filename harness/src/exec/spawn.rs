//! The executor that can run anything: a new process for each job.

use anyhow::Result;

use super::job::{Executor, Job, Run};
use super::workspace::Workspace;

#[derive(Default)]
pub struct Spawner(Option<Workspace>);

impl Executor for Spawner {
    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        let workspace = self.0.take().map_or_else(Workspace::new, Ok)?;
        self.0.insert(workspace).run(job).map(Some)
    }
}
