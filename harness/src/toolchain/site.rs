//! The contest sites, whose settings are in `sites.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::exec::MB;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Site {
    Codeforces,
    Atcoder,
    Kattis,
    Hydro,
    #[default]
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteSettings {
    #[serde(default)]
    hosts: Vec<String>,
    online_judge: bool,
    stack: Option<u64>,
    #[serde(default)]
    language: BTreeMap<String, SiteLanguage>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteLanguage {
    pub standards: Vec<String>,
    pub flags: Vec<String>,
    pub command: Option<String>,
    stack: Option<u64>,
}

static TABLE: LazyLock<BTreeMap<Site, SiteSettings>> =
    LazyLock::new(|| toml::from_str(include_str!("sites.toml")).expect("the table is valid"));

impl Site {
    pub fn of_url(url: &str) -> Option<Site> {
        let (_, address) = url.split_once("://")?;
        let host = format!(".{}", address.split(['/', ':', '?', '#']).next()?.to_lowercase());
        let serves =
            |site: &Site| TABLE[site].hosts.iter().any(|domain| host.ends_with(&format!(".{domain}")));
        TABLE.keys().copied().find(serves)
    }

    /// The stack of a process whose memory limit is `memory`.
    pub fn stack(self, memory: u64) -> u64 {
        TABLE[&self].stack.map_or(memory, |megabytes| memory.min(megabytes * MB))
    }

    /// The same for a language whose runtime is told how much to use.
    pub(super) fn stack_of(self, language: &str, memory: u64) -> u64 {
        let megabytes = self.language(language).and_then(|settings| settings.stack);
        self.stack(memory).min(megabytes.map_or(memory, |megabytes| megabytes * MB))
    }

    pub(super) fn defines_online_judge(self) -> bool {
        TABLE[&self].online_judge
    }

    pub(super) fn language(self, name: &str) -> Option<&'static SiteLanguage> {
        TABLE[&self].language.get(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_its_site_by_its_host_alone() {
        for (url, site) in [
            ("https://m2.Codeforces.com/contest/1/problem/A", Some(Site::Codeforces)),
            ("https://atcoder.jp:443/contests/abc1/tasks/abc1_a", Some(Site::Atcoder)),
            ("https://open.kattis.com/problems/hello", Some(Site::Kattis)),
            ("https://hydro.ac/p/H1000", Some(Site::Hydro)),
            ("https://notkattis.com/", None),
            ("https://example.org/from/.kattis.com", None),
            ("", None),
        ] {
            assert_eq!(Site::of_url(url), site, "{url}");
        }
    }
}
