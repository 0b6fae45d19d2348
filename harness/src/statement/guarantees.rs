//! Which words guarantee something, wherever they stand, and which promise nothing.

use super::table::tables;

tables! {
    GUARANTEES {
        r"\b(?:is|it's|are|be) (?:also |further |additionally |always )?(?:guarant[ei]ed|promised|ensured)(?: that| to (?:be|contain|consist|exist|have|form|fit|hold|satisfy|lie|not|appear|occur)\b|[:.,)]|$| in\b| there| the\b| ‹)",
            as in "it is guaranteed that";
        r"\b(?:we|i|input|inputs|tests?|test set|data|jury) (?:also )?guarantees?\b", as in "the input guarantees that";
        r"\byou (?:may|can) (?:also |safely )?assume\b.*(?:\b(?:answer|solution|input|exists?|distinct|different|unique|no|always|at least|at most)\b|[≤<≥>≠])",
            as in "you may assume that an answer exists";
    }

    /// What the statement only derives from its constraints holds of every valid input.
    CONSEQUENCES {
        r"\bconstraints(?: of (?:this|the) problem)? (?:also )?guarantees?\b", as in "the constraints guarantee that";
        r"\b(?:under|from|by) (?:the|these|those|given)(?: given| above| problem's)? con\w*traints\b", as in "under the constraints of this problem,";
        r"\b(?:can be|one can|we can|easy to) (?:easily )?(?:proved?|proven|shown?|seen?)\b", as in "it can be proved that";
    }

    /// Words that restrict no input, up to the end of their clause.
    pub IDLE_WORDS {
        r"(?:^|[(,;—] ?)(?:that is,|in other words|i\. ?e\.|(?:more )?(?:formally|precisely),)(?:<f>|[^)])*\)?", as in "(that is, it has no loops)";
        r"(?:,? where|^here,?) ‹\|[^›]*› (?:denotes|is|means|represents|stands for) the (?:length|absolute)[^,]*", as in ", where ‹|S|› denotes the length of ‹S›";
        r"\([^()]*\b(?:added|updated|modified|fixed|jst)\b[^()]*\)", as in "(added at ‹21›)";
        r".*(?:%lld|% lld|%i64d|%I64d|% ‹I›|\bcin\b|\bcout\b|\bhacks?\b|\bpretests?\b).*", as in "in hacks there is one test case.";
        r".*\b(?:not|n't) (?:necessarily |always )?guaranteed\b.*|not necessarily \w+", as in "it is not guaranteed that they differ.";
        r"^(?:[a-z ,]|<f>)*?\b(?:may|can|could|might) (?:also )?(?:coincide|repeat|overlap|intersect|exceed|connect the same|share|be (?:equal|the same|empty|disconnected|multiple|more than|several|negative|zero|duplicated?)"
        r"|degenerate|(?:contain|have) (?:multiple|duplicate|equal|self|loops|parallel|cycles|leading))[^;]*", as in "two roads may connect the same towns.";
        r"\b(?:[a-z]+ )?(?:are|is) (?:numbered|indexed|numerated|enumerated|labell?ed)(?: [a-z]+)*? (?:from|starting|with|by|‹)(?:[a-z ]|<f>)*", as in "they are numbered from ‹1› to ‹n›";
        r"\b(?:except(?: for)?|other than|but) <names>(?: (?:is|are) (?:an? )?integers?)", as in "except for ‹S› are integers";
        r"^it is (?:also )?possible that .*", as in "it is possible that ‹a=b›.";
        r"(?:the )?input is (?:given|read) from standard input[a-z ]*", as in "input is given from standard input in the format";
        r"\b(?:(?:is|are|has|have|be|comes?|takes?|given|in|of|with) )*(?:one|either|any|each) of (?:the |these )?(?:following |next )?(?:<n> )?"
        r"(?:following )?(?:forms?|formats?|types?|kinds?)\b(?: below)?", as in "has one of these formats";
        r"\b(?:the )?(?:following|same|this) (?:<n> )?(?:formats?|forms?|types?|kinds?)|\b(?:the )?format(?: below|:|$)", as in "the following format";
        r"(?:the )?(?:first and )?only (?:\w+ )?(?:line|integer|number|string)|\b(?:consist|contain)\w* only|only (?:consist|contain)\w*",
            as in "the only line";
        r"(?:one|each|a single) (?:input|test)(?: file)?|(?:multiple|several) (?:test|sets|indep)\w*", as in "multiple test cases";
        r"exactly (?:one|a single) space|(?:without|no) (?:the )?(?:quotes|spaces)|(?:the )?same line", as in "without the quotes";
        r"(?:any|arbitrary) order|non-?empty|respectively|correspondingly", as in "in arbitrary order";
        r"(?:without|no|not (?:contain|have)) (?:any |extra )*leading zero(?:e?s)?", as in "without leading zeros";
        r"\btotal (?:number|amount|count)|number of (?:different|distinct)|\b(?:the )?(?:maximum|minimum) (?:allowed )?(?:number|total)", as in "the number of different kinds";
    }
}

pub fn is_guarantee(text: &str) -> bool {
    GUARANTEES.is_in(text) && !is_consequence(text) && !text.ends_with('?')
}

pub fn is_consequence(text: &str) -> bool {
    CONSEQUENCES.is_in(text)
}
