//! What a judge says of one run.

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive, parse_err_ty = String, parse_err_fn = unknown)]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The plain build passed, and the checked one found undefined behaviour.
    Ub,
}

impl Verdict {
    pub const ALL: [Self; 8] =
        [Self::Ac, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce, Self::Ub];
}

fn unknown(text: &str) -> String {
    format!("`{text}` is not a verdict; use one of {}", Verdict::ALL.map(<&str>::from).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_in_any_case() {
        for verdict in Verdict::ALL {
            assert_eq!(verdict.to_string().to_lowercase().parse(), Ok(verdict));
        }
        assert_eq!(serde_json::to_string(&Verdict::Tle).unwrap(), "\"TLE\"");
        assert!("RTE".parse::<Verdict>().unwrap_err().contains("OLE, RE, CE"));
    }
}
