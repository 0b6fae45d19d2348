//! Where people really have their compilers, and how they get those that they lack.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

use crate::support::system::System;

/// Searched after `PATH`, which many installers leave alone. Each begins with a variable, or is a full path.
const WINDOWS_FOLDERS: [&str; 21] = [
    "SystemDrive/msys64/ucrt64/bin",
    "SystemDrive/msys64/mingw64/bin",
    "SystemDrive/mingw64/bin",
    "SystemDrive/w64devkit/bin",
    "SystemDrive/TDM-GCC-64/bin",
    "SystemDrive/MinGW/bin",
    "LOCALAPPDATA/Microsoft/WinGet/Packages/BrechtSanders.WinLibs*/mingw64/bin",
    "ProgramData/mingw64/mingw64/bin",
    "ProgramFiles/CodeBlocks/MinGW/bin",
    "ProgramFiles(x86)/Dev-Cpp/MinGW64/bin",
    "ProgramFiles(x86)/Embarcadero/Dev-Cpp/TDM-GCC-64/bin",
    "LOCALAPPDATA/Programs/Python/Python3*",
    "ProgramFiles/Python3*",
    "JAVA_HOME/bin",
    "ProgramFiles/Java/jdk*/bin",
    "ProgramFiles/Eclipse Adoptium/jdk*/bin",
    "ProgramFiles/Microsoft/jdk*/bin",
    "USERPROFILE/.jdks/*/bin",
    "USERPROFILE/.cargo/bin",
    "ProgramFiles/Go/bin",
    "ProgramFiles/nodejs",
];
const MACOS_FOLDERS: [&str; 3] = ["/opt/homebrew/bin", "/usr/local/bin", "HOME/.cargo/bin"];

/// Homebrew calls GCC by its version, since `g++` is Apple's Clang.
const HOMEBREW_GCCS: std::ops::RangeInclusive<u32> = 10..=25;

/// The programs that a language's usual command may stand for, the best first.
pub fn candidates(command: &str) -> impl Iterator<Item = PathBuf> {
    names_for(command, System::HERE).into_iter().filter_map(|name| find(name.as_ref()))
}

fn names_for(command: &str, system: System) -> Vec<String> {
    match (system, command) {
        (System::Windows, "python3") => ["python", "py", "python3"].map(String::from).into(),
        (System::Windows, "pypy3") => ["pypy3", "pypy"].map(String::from).into(),
        (System::MacOs, "gcc" | "g++") => HOMEBREW_GCCS
            .rev()
            .map(|version| format!("{command}-{version}"))
            .chain([command.to_owned()])
            .collect(),
        _ => vec![command.to_owned()],
    }
}

pub fn find(program: &OsStr) -> Option<PathBuf> {
    let elsewhere = || which::which_in(program, Some(env::join_paths(usual_folders()).ok()?), ".").ok();
    std::path::absolute(which::which(program).ok().or_else(elsewhere)?).ok()
}

fn usual_folders() -> Vec<PathBuf> {
    let patterns = match System::HERE {
        System::Windows => &WINDOWS_FOLDERS[..],
        System::MacOs => &MACOS_FOLDERS,
        System::Linux => &[],
    };
    patterns.iter().filter_map(|pattern| newest_first(pattern)).flatten().collect()
}

fn newest_first(pattern: &str) -> Option<Vec<PathBuf>> {
    let (variable, rest) = pattern.split_once('/')?;
    let root = if variable.is_empty() { String::new() } else { env::var(variable).ok()? };
    let mut found: Vec<PathBuf> =
        glob::glob(&format!("{}/{rest}", glob::Pattern::escape(&root))).ok()?.flatten().collect();
    found.sort_by(|one, other| natord::compare(&other.to_string_lossy(), &one.to_string_lossy()));
    Some(found)
}

/// The command that installs a language's usual tools here, if one is known.
pub fn installer(language: &str) -> Option<String> {
    const MANAGERS: [(&str, &str); 5] = [
        ("winget", "winget install"),
        ("brew", "brew install"),
        ("apt", "sudo apt install"),
        ("dnf", "sudo dnf install"),
        ("pacman", "sudo pacman -S"),
    ];
    // A package for each manager, in that order.
    let packages = match language {
        "c" | "cpp" => ["BrechtSanders.WinLibs.POSIX.UCRT", "gcc", "g++", "gcc-c++", "gcc"],
        "python" => ["Python.Python.3.13", "python", "python3", "python3", "python"],
        "java" => {
            ["EclipseAdoptium.Temurin.21.JDK", "--cask temurin", "default-jdk", "java-devel", "jdk-openjdk"]
        }
        "kotlin" => ["", "kotlin", "kotlin", "", "kotlin"],
        "rust" => ["Rustlang.Rustup", "rust", "rustc", "rust", "rust"],
        "go" => ["GoLang.Go", "go", "golang-go", "golang", "go"],
        "javascript" => ["OpenJS.NodeJS.LTS", "node", "nodejs", "nodejs", "nodejs"],
        _ => return None,
    };
    let is_ours = |manager: &str| match System::HERE {
        System::Windows => manager == "winget",
        System::MacOs => manager == "brew",
        System::Linux => manager != "brew" && which::which(manager).is_ok(),
    };
    let ((_, command), package) =
        MANAGERS.into_iter().zip(packages).find(|((manager, _), _)| is_ours(manager))?;
    (!package.is_empty()).then(|| format!("{command} {package}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fixture::tree;

    #[test]
    fn homebrews_newest_gcc_comes_before_apples_clang() {
        let names = names_for("g++", System::MacOs);
        let place = |name: &str| names.iter().position(|known| known == name).unwrap();
        assert!(place("g++-15") < place("g++-14") && place("g++-14") < place("g++"));
    }

    #[test]
    fn of_several_versions_the_newest_is_tried_first() {
        let home = tree(&[("Python39/python", ""), ("Python312/python", "")]);
        let found = newest_first(&format!("{}/Python3*", home.path().display())).unwrap();
        assert_eq!(found, ["Python312", "Python39"].map(|name| home.path().join(name)));
    }
}
