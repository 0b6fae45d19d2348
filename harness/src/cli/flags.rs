//! The command line: flags only. They are checked where they are used.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use clap::{ArgMatches, Args, CommandFactory, Parser, Subcommand, ValueEnum};
use globset::{Glob, GlobSet};

use crate::campaign::{HuntOptions, Shard, Task};
use crate::cli::report::{Audience, Junit, Page, Replay, Reporter, Terminal};
use crate::cli::sg;
use crate::description::Sizes;
use crate::problem::Problem;
use crate::problem::export::Format;
use crate::problem::settings::{Settings, Time};

macro_rules! examples {
    ($($line:literal),+) => { concat!("Example:", $("\n  ", $line),+) };
}

/// Tests contest solutions against a slow reference, and shrinks a wrong answer to its smallest input
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 100)]
#[command(before_help = examples!("judge stress sol.cpp --reference brute.py --input 'n: 1..2e5; a[n]: -1e9..1e9'"))]
#[command(after_help = "A TARGET is a problem's id, a problem's folder, or a source file.\n\
                        Exit codes: 0 as expected, 1 a solution failed, 2 no verdict could be given, 130 interrupted.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

/// How a command was called, as far as that bears on its reports.
pub struct Call {
    pub audience: Audience,
    pub replay: Replay,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the stored tests, then 2,000 generated cases, and check that each wrong solution is caught
    #[command(before_help = examples!("judge test sol.cpp --tests samples/", "judge test bzoj1874"))]
    Test {
        /// With none: the problem in this folder, or else every problem
        #[arg(value_name = "TARGET")]
        targets: Vec<PathBuf>,
        /// Name the stored tests, and run nothing
        #[arg(long, conflicts_with_all = ["watch", "html", "junit"])]
        list: bool,
        #[command(flatten)]
        options: JudgeOptions,
    },

    /// Run the stored tests, then generated cases for up to 10 seconds, and shrink the first that fails
    #[command(before_help = examples!(
        "judge stress sol.cpp --reference brute.py --input 'n: 1..2e5; a[n]: -1e9..1e9'",
        "judge stress sol.py --reference brute.cpp --generator gen.py"
    ))]
    Stress {
        #[arg(default_value = ".")]
        target: PathBuf,
        #[command(flatten)]
        options: JudgeOptions,
    },

    /// Search for the slowest input, for up to 30 seconds; needs no reference
    #[command(before_help = examples!("judge worst sol.cpp --input 'n: 1..2e5; a[n]: 1..1e9' --time-limit 1s"))]
    Worst {
        #[arg(default_value = ".")]
        target: PathBuf,
        #[command(flatten)]
        options: JudgeOptions,
    },

    /// Run once, on a file or the keyboard, with live output
    #[command(before_help = examples!("judge run sol.cpp big.in --debug"))]
    Run {
        #[arg(default_value = ".")]
        target: PathBuf,
        /// The input; with none, standard input
        file: Option<PathBuf>,
        #[command(flatten)]
        build: BuildFlags,
        #[command(flatten)]
        settings: Settings,
    },

    /// Build for a debugger, so that the program opens one input by itself
    #[command(before_help = examples!("judge debug sol.cpp hack.txt", "judge debug sol.py --test sample-1"))]
    Debug {
        target: PathBuf,
        /// The input
        #[arg(required_unless_present = "test")]
        file: Option<PathBuf>,
        /// The input of this stored test
        #[arg(long, value_name = "NAME", conflicts_with = "file")]
        test: Option<String>,
        #[command(flatten)]
        build: BuildFlags,
        #[command(flatten)]
        events: EventsFlag,
        #[command(flatten)]
        settings: Settings,
    },

    /// Store a test, from the keyboard or a file
    #[command(before_help = examples!("judge add sol.cpp", "judge add a hack.txt --answer right.txt"))]
    Add {
        #[arg(default_value = ".")]
        target: PathBuf,
        /// The input; with none, standard input
        file: Option<PathBuf>,
        /// Its answer; - is standard input [default: the reference's, or else typed]
        #[arg(long, value_name = "FILE")]
        answer: Option<PathBuf>,
        #[command(flatten)]
        events: EventsFlag,
        #[command(flatten)]
        settings: Settings,
    },

    /// Make a failing input small
    #[command(before_help = examples!("judge shrink sol.cpp hack.txt --reference brute.py --input 'n: 1..2e5; a[n]: 1..1e9'"))]
    Shrink {
        target: PathBuf,
        /// An input on which the solution fails
        file: PathBuf,
        #[command(flatten)]
        options: JudgeOptions,
    },

    /// Draft an input description from a statement in English
    #[command(before_help = examples!("judge describe statement.md", "judge describe page.html --tests samples/ > input.txt"))]
    #[command(
        after_help = "Exit codes: 0 the draft fits and every value has bounds, 1 it has gaps, 2 there is no draft."
    )]
    Describe {
        /// Markdown, HTML, LaTeX or text copied from a browser; - is standard input
        file: PathBuf,
        /// More inputs that the draft must fit: a folder, a zip or one input file
        #[arg(long, value_name = "PATH")]
        tests: Option<PathBuf>,
        /// Print one JSON object, and nothing else
        #[arg(long)]
        json: bool,
    },

    /// Print an input, or write many with their answers
    #[command(before_help = examples!(
        "judge gen --input 'n: 2..2e5; tree n { u v }' --size max",
        "judge gen bzoj1874 --count 20 --out more-tests"
    ))]
    Gen(GenOptions),

    /// Print a program's answer for every small input, to guess a formula from
    #[command(before_help = examples!(
        "judge table brute.py --input 'n: 1..30'",
        "judge table brute.cpp --input 'a b: 0..1e9' --set a=0..12 --set b=0..12"
    ))]
    Table(TableFlags),

    /// Make the final tests and a package around them, and check that it catches each wrong solution
    #[command(before_help = examples!("judge pack bzoj1874 --format kattis --out stones"))]
    Pack(PackFlags),

    /// Check the stored inputs against the description and the validator
    #[command(before_help = examples!("judge validate --tests hack.txt --input 'n: 1..100; a[n]: 1..n' --strict"))]
    Validate {
        target: Option<PathBuf>,
        /// Demand exact spacing and line ends too
        #[arg(long)]
        strict: bool,
        /// Only the stored tests with these names; repeatable
        #[arg(long, value_name = "GLOB")]
        only: Vec<Glob>,
        #[command(flatten)]
        settings: Settings,
    },

    /// Print the single file to submit, once it has compiled alone and run as its source does
    #[command(before_help = examples!("judge bundle sol.cpp --include ~/ac-library -o submit.cpp", "judge bundle hdu1846 --lang cpp"))]
    Bundle {
        #[arg(default_value = ".")]
        target: PathBuf,
        /// Which of the problem's solutions, such as rust or cpp [default: the first]
        #[arg(long, value_name = "LANGUAGE")]
        lang: Option<String>,
        /// Drop comments and blank lines
        #[arg(long)]
        minify: bool,
        /// Write it here
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        events: EventsFlag,
        #[command(flatten)]
        settings: Settings,
    },

    /// List your problems, with their judges and languages
    #[command(before_help = examples!("judge list", "judge list --book"))]
    List {
        /// Also those of the book, which are otherwise listed only if you have none
        #[arg(long)]
        book: bool,
        /// Print a JSON object for each problem
        #[arg(long)]
        json: bool,
    },

    /// Make a problem folder to fill in, or add a checker or an interactor to one
    #[command(before_help = examples!("judge new abc370d --template ~/template.cpp", "judge new c --interactor"))]
    New {
        name: PathBuf,
        /// Also write a working checker to adapt
        #[arg(long)]
        checker: bool,
        /// Also write a working interactor to adapt
        #[arg(long)]
        interactor: bool,
        /// The solution's first text [default: `template` in judge.toml]
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
    },

    /// Tabulate a game's Sprague-Grundy values, prove their period, and find winning moves
    #[command(before_help = examples!("judge sg 1,3,4 --upto 30", "judge sg 0.77 --piles 7,6,9 --misere", "judge sg --moves wythoff.py --upto 30,30"))]
    Sg(sg::Arguments),

    /// Receive problems from the Competitive Companion browser extension
    #[command(before_help = examples!("judge listen --template ~/template.cpp"))]
    Listen {
        /// [default: the first free one that the extension tries]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Each solution's first text [default: `template` in judge.toml]
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
        #[command(flatten)]
        events: EventsFlag,
    },

    /// Try each language's compiler, and tell what works and how to install what is missing
    #[command(before_help = examples!("judge doctor", "judge doctor cpp python"))]
    Doctor {
        /// [default: all that are built in]
        #[arg(value_name = "LANGUAGE")]
        languages: Vec<String>,
    },

    /// Print a completion script for a shell
    #[command(before_help = examples!("judge completions bash > ~/.local/share/bash-completion/completions/judge"))]
    Completions { shell: clap_complete::Shell },

    /// Print the manual page
    #[command(before_help = examples!("judge man | man -l -", "judge man --out ~/.local/share/man/man1"))]
    Man {
        /// Write it here instead, with a page for each command
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

#[derive(Args, Default)]
pub struct JudgeOptions {
    /// Stop after comparing this many generated cases
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    /// Stop generating cases after this long, such as 30s
    #[arg(long, value_name = "TIME")]
    pub time: Option<Time>,
    #[command(flatten)]
    pub inputs: InputFlags,
    /// Only the stored tests with these names; repeatable
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<Glob>,
    /// Print each stored test's input, output and stderr, passing or not
    #[arg(long)]
    pub show: bool,
    /// Add the shrunk failure to the stored tests, and any case that alone caught a wrong solution
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub build: BuildFlags,
    /// Start every run as a plain new process, never resident or forked
    #[arg(long)]
    pub fresh_process: bool,
    /// Run only the numbered cases, and learn nothing from them
    #[arg(long)]
    pub no_feedback: bool,
    /// Run again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub reports: ReportFlags,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct GenOptions {
    pub target: Option<PathBuf>,
    /// Make the first N cases of the seed
    #[arg(long, value_name = "N")]
    pub count: Option<NonZero<u64>>,
    /// Make case K of the seed, as a report numbers it
    #[arg(long, value_name = "K", conflicts_with_all = ["count", "exhaustive", "shard"])]
    pub case: Option<NonZero<u64>>,
    /// Write 1.in, 2.in, … here, with .ans files where a reference can answer
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub inputs: InputFlags,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct TableFlags {
    #[arg(default_value = ".", value_name = "PROGRAM")]
    pub target: PathBuf,
    /// Only the N smallest inputs [default: all, if there are at most 10,000]
    #[arg(long, value_name = "N")]
    pub cases: Option<NonZero<usize>>,
    /// Narrow a range of the description, as in n=1..8; repeatable
    #[arg(long, value_name = "NAME=RANGE")]
    pub set: Vec<String>,
    /// Stop after this long [default: 30s, unless --cases is given]
    #[arg(long, value_name = "TIME")]
    pub time: Option<Time>,
    /// Start every run as a plain new process, never resident or forked
    #[arg(long)]
    pub fresh_process: bool,
    #[command(flatten)]
    pub workers: JobsFlag,
    /// Print one JSON object, and nothing else
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct PackFlags {
    #[arg(default_value = ".")]
    pub target: PathBuf,
    /// A folder that is new or empty, or a new file whose name ends in .zip
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[arg(id = "package_format", long = "format", value_name = "FORMAT", default_value = "plain")]
    pub format: Format,
    /// At most this many tests, with the samples
    #[arg(long, value_name = "N", default_value = "60")]
    pub count: NonZero<usize>,
    /// Each search for an input that catches a wrong solution takes at most this long
    #[arg(long, value_name = "TIME")]
    pub time: Option<Time>,
    /// The same seed gives the same varied tests [default: 1]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub workers: JobsFlag,
    #[command(flatten)]
    pub reports: ReportFlags,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args, Default)]
pub struct InputFlags {
    /// The same seed gives the same cases
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Narrow a range of the description, as in n=1..8; repeatable
    #[arg(long, value_name = "NAME=RANGE")]
    pub set: Vec<String>,
    /// Only tiny cases, or only full-size ones
    #[arg(long)]
    pub size: Option<SizeFlag>,
    /// Every valid input once, smallest first
    #[arg(long, conflicts_with = "size")]
    pub exhaustive: bool,
    /// Only the K-th of N disjoint shares of the cases
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub workers: JobsFlag,
}

#[derive(Args, Clone, Copy, Default)]
pub struct JobsFlag {
    /// How many to run at once [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

/// [`Audience::of`](super::report::Audience::of) reads `--json` and `--events`.
#[derive(Args, Clone, Default)]
pub struct ReportFlags {
    /// Also show each test, what the cases covered, the times and the unreached lines
    #[arg(short, long)]
    pub verbose: bool,
    /// Print a JSON object for each solution, and nothing else
    #[arg(long, conflicts_with = "events")]
    json: bool,
    #[command(flatten)]
    events: EventsFlag,
    /// Also write a page with pictures, which needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
pub struct EventsFlag {
    /// Print a line of JSON for each thing that happens, and nothing else
    #[arg(long)]
    events: bool,
}

#[derive(Args, Clone, Copy, Default)]
pub struct BuildFlags {
    /// Build the solution with sanitizers and overflow checks
    #[arg(long)]
    pub debug: bool,
    /// Define LOCAL in place of ONLINE_JUDGE
    #[arg(long)]
    pub local: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SizeFlag {
    Small,
    Max,
}

/// What `judge test` uses, and what shards agree on when none is given.
pub const FIXED_SEED: u64 = 1;

impl InputFlags {
    /// With no budget.
    pub fn options(&self) -> HuntOptions {
        let clock = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or(Duration::ZERO);
        let must_agree = self.shard.is_some() || self.exhaustive;
        HuntOptions {
            seed: self.seed.unwrap_or(if must_agree { FIXED_SEED } else { clock.subsec_micros().into() }),
            sizes: match self.size {
                None => Sizes::Mixed,
                Some(SizeFlag::Small) => Sizes::Small,
                Some(SizeFlag::Max) => Sizes::Max,
            },
            set: self.set.clone(),
            exhaustive: self.exhaustive,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ..HuntOptions::default()
        }
    }
}

impl ReportFlags {
    /// `problems` are those that could be loaded, of so many `targets`.
    pub fn reporter(
        &self,
        call: &Call,
        task: Task,
        problems: &[&Problem],
        targets: usize,
    ) -> Result<Reporter> {
        let junit = self.junit.as_deref().map(|path| Junit::new(path, problems)).transpose()?;
        let page = self.html.as_deref().map(|path| Page::new(path, problems)).transpose()?;
        let terminal = Terminal::new(self.verbose, task == Task::Worst, targets > 1);
        Ok(Reporter::new(call.audience, terminal, junit, page, call.replay.clone()))
    }
}

impl BuildFlags {
    pub fn apply(self, mut problem: Problem) -> Problem {
        (problem.recipe.debug, problem.recipe.local) = (self.debug, self.local);
        problem
    }
}

/// `None` if `--only` was not given.
pub fn glob_set(only: &[Glob]) -> Result<Option<GlobSet>> {
    (!only.is_empty()).then(|| GlobSet::new(only).context("--only")).transpose()
}

/// The long flags that were typed, with their values.
pub fn typed_flags(matches: &ArgMatches) -> Replay {
    let cli = Cli::command();
    let Some((command, matches)) =
        matches.subcommand().and_then(|(name, arguments)| Some((cli.find_subcommand(name)?, arguments)))
    else {
        return Replay::default();
    };
    let mut flags = Vec::new();
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        if let (Some(long), Some(clap::parser::ValueSource::CommandLine)) =
            (argument.get_long(), matches.value_source(id))
        {
            let values = matches.get_raw(id).into_iter().flatten();
            flags.extend(values.map(|value| {
                (long.to_owned(), argument.get_action().takes_values().then(|| value.to_owned()))
            }));
        }
    }
    Replay { flags }
}
