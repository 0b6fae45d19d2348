//! The statements that the example of a table's row is added to.

/// In both parts, ` / ` ends a line.
pub struct Setting {
    pub constraints: &'static str,
    pub input: &'static str,
}

const fn setting(input: &'static str, constraints: &'static str) -> Setting {
    Setting { constraints, input }
}

const SMALL_N: &str = r"$1 \le N \le 9$";
const EDGE_BOUNDS: &str = r"$2 \le N, M \le 9$ / $1 \le u_i, v_i \le N$";

pub const BARE_NUMBER: Setting = setting("$K$", "");
pub const FRACTION: Setting = setting("$r$", "$0 < r < 1$");
pub const NUMBERS: Setting = setting("$A$ $B$", r"$1 \le A, B \le 99$");

pub const LIST: Setting = setting(r"$N$ / $A_1$ $\dots$ $A_N$", r"$1 \le N \le 9$ / $-9 \le A_i \le 9$");
pub const DOUBLE_LIST: Setting = setting(r"$N$ / $A_1$ $\dots$ $A_{2N}$", SMALL_N);
pub const POINTS: Setting =
    setting(r"$N$ / $X_1$ $Y_1$ / $\vdots$ / $X_N$ $Y_N$", r"$3 \le N \le 9$ / $0 \le X_i, Y_i \le 99$");
pub const CASES: Setting =
    setting(r"$T$ / $case_1$ / $\vdots$ / $case_T$ / A case looks like this: / $N$", r"$1 \le T, N \le 9$");

pub const BARE_STRING: Setting = setting("$S$", r"$1 \le |S| \le 9$");
pub const LETTERS: Setting = setting("$S$", "$S$ consists of lowercase English letters.");
pub const STRING: Setting = setting("$S$", r"$1 \le |S| \le 9$ / $S$ consists of `a`, `b` and `c`.");
pub const DIGITS: Setting = setting("$S$", r"$1 \le |S| \le 9$ / $S$ consists of digits.");
pub const BRACKETS: Setting = setting("$S$", r"$1 \le |S| \le 9$ / $S$ consists of `(` and `)`.");
pub const STRINGS: Setting =
    setting("$S$ / $T$", r"$1 \le |S|, |T| \le 9$ / $S$ and $T$ consist of `a` and `b`.");
pub const GRID: Setting = setting(
    r"$H$ $W$ / $C_{1,1} \dots C_{1,W}$ / $\vdots$ / $C_{H,1} \dots C_{H,W}$",
    r"$2 \le H, W \le 9$ / $C_{i,j}$ is `.`, `S` or `G`.",
);
pub const SQUARE: Setting = setting(
    r"$N$ / $A_1$ / $\vdots$ / $A_N$",
    r"$1 \le N \le 9$ / $A_i$ is a string of length $N$ consisting of `0` and `1`.",
);

pub const TREE: Setting = setting(r"$N$ $M$ / $u_1$ $v_1$ / $\vdots$ / $u_{N-1}$ $v_{N-1}$", EDGE_BOUNDS);
pub const GRAPH: Setting = setting(r"$N$ $M$ / $u_1$ $v_1$ / $\vdots$ / $u_M$ $v_M$", EDGE_BOUNDS);

pub const TYPED: Setting = setting(
    r"$N$ / $T_1$ $X_1$ / $\vdots$ / $T_N$ $X_N$",
    r"$1 \le N \le 9$ / $1 \le T_i \le 2$ / $1 \le X_i \le 9$",
);
pub const QUERIES: Setting = setting(
    r"$N$ / $query_1$ / $\vdots$ / $query_N$ / Each query has one of these forms: / $1$ $x$ / $2$",
    r"$1 \le N, x \le 9$",
);
