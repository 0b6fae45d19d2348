//! `judge listen`: problems from the Competitive Companion browser extension.

mod http;
mod message;

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use serde_json::json;

use crate::cli::new::Template;
use crate::cli::report::style::{GOOD, WARNING};
use crate::cli::report::{Audience, absolute};
use crate::problem::catalog;
use crate::support::{interrupt, text};
use http::{Connection, Refusal};
use message::Message;

/// The extension posts each problem to all of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
/// More wait in the listener's queue.
const MAX_CLIENTS: usize = 16;
/// How often a wait looks for an interrupt.
const TICK: Duration = Duration::from_millis(50);

/// Saves each problem as a new folder in its contest's, until interrupted.
pub fn run(port: Option<u16>, template: Option<&Path>, audience: Audience) -> Result<()> {
    let template = Template::load(template)?;
    let listener = bind(port)?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    audience.say(&format!("Listening on {address} for Competitive Companion; Ctrl-C stops\n"))?;
    audience.tell("listening", || json!({ "port": address.port() }))?;
    thread::scope(|scope| {
        let mut clients = Vec::new();
        while !interrupt::requested() {
            clients.retain(|client: &thread::ScopedJoinHandle<_>| !client.is_finished());
            match (clients.len() < MAX_CLIENTS).then(|| listener.accept()) {
                Some(Ok((stream, _))) => clients.push(scope.spawn(|| serve(stream, &template, audience))),
                Some(Err(error)) if !is_passing(&error) => {
                    return Err(error).context("cannot take a connection");
                }
                _ => thread::sleep(TICK),
            }
        }
        Ok(())
    })
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted | ErrorKind::ConnectionAborted)
}

fn bind(port: Option<u16>) -> Result<TcpListener> {
    let on_loopback = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => {
            on_loopback(port).with_context(|| format!("cannot listen on port {port}; choose another"))
        }
        None => PORTS.into_iter().find_map(|port| on_loopback(port).ok()).context(
            "all of Competitive Companion's ports are taken; add one in its options, and pass it as --port",
        ),
    }
}

/// A problem is saved even where nobody reads the report, so errors in reporting are dropped.
fn serve(stream: TcpStream, template: &Template, audience: Audience) {
    let Ok(mut connection) = Connection::new(stream) else { return };
    let Some(body) = connection.receive().transpose() else { return };
    match body.and_then(|body| save(&body, template)) {
        Ok((folder, summary)) => {
            _ = audience.say(&format!("{GOOD}{folder}{GOOD:#}  {summary}\n"));
            _ = audience.tell("received", || {
                let solution = absolute(&Path::new(&folder).join(template.solution()));
                json!({ "folder": absolute(folder.as_ref()), "solution": solution, "summary": summary })
            });
            connection.answer("200 OK", &folder);
        }
        Err(Refusal { status, reason }) => {
            let reason = text::escape(reason.chars().take(300).collect::<String>().as_bytes());
            _ = writeln!(anstream::stderr(), "{WARNING}refused a request{WARNING:#}: {reason}");
            _ = audience.tell("warning", || json!({ "message": format!("refused a request: {reason}") }));
            connection.answer(status, &reason);
        }
    }
}

/// The new folder's name, and a line about what it holds.
fn save(body: &[u8], template: &Template) -> Result<(String, String), Refusal> {
    let message: Message = serde_json::from_slice(body)
        .map_err(|why| Refusal::malformed(format!("it is not a problem: {why}")))?;
    let draft = message.draft(template).map_err(Refusal::malformed)?;
    let folder =
        contest_folder(&message).and_then(|contest| draft.write_as(&contest, &message.folder_name()));
    let folder = folder.map_err(|error| Refusal::new("500 Internal Server Error", format!("{error:#}")))?;
    Ok((folder.display().to_string(), message.summary()))
}

/// The working directory, if that is the contest's already or the message names none.
fn contest_folder(message: &Message) -> Result<PathBuf> {
    let is_here = |name: &String| env::current_dir().is_ok_and(|here| here.ends_with(name));
    let Some(name) = message.contest_folder_name().filter(|name| !is_here(name)) else {
        return Ok(PathBuf::new());
    };
    let numbered = (2..).map(|number: u64| format!("{name}-{number}"));
    let is_fit = |path: &PathBuf| !path.exists() || path.is_dir() && !catalog::is_problem(path);
    let folder = [name.clone()]
        .into_iter()
        .chain(numbered)
        .map(PathBuf::from)
        .find(is_fit)
        .expect("the numbers never end");
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}
