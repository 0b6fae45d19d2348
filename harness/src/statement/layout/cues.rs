//! The words by which prose tells of lines, blocks and values.

use crate::statement::table::tables;

tables! {
    /// The words right before a phrase that declares values.
    pub INTRODUCTIONS {
        r"\b(?:contain\w*|consist\w* of|has|have|holds?|includes?|features?|gives?|lists?|provides?)<article>$",
            as in "the first line contains the ";
        r"\b(?:given(?: as| by)?|follows?|comes?|goes|read|with|be|there (?:is|are)|(?:starts?|begins?) from)<article>$",
            as in "then follow ";
        r"\b(?:(?:described|represented|specified|defined|denoted) (?:by|as)|(?:written|formatted)(?: as)?|format:?|form of)<article>$",
            as in "each edge is described by ";
        r"\b(?:lines? (?:is|are|of)|(?:input|test|case|query) is)<article>$", as in "each test is an ";
        r"(?:(?:lines?|contains?)[:,]?|[:—])<article>$", as in "in the next line, ";
    }

    /// What an introduction must speak of.
    pub PLACES {
        r"\b(?:lines?|input|rows?|test|them)\b", as in "the input holds";
        r"^you are given", as in "you are given ";
        r"\b(?:each|then|next|follows?|first|second|third|last)\b|-th", as in "then come";
    }

    /// A sentence with one of these before its first value only remarks on values.
    pub REMARKS {
        r"\b(?:if|where|means)\b", as in "where each line has";
        r"\b(?:guaranteed|guarantees|note)\b", as in "it is guaranteed that the line has";
    }

    /// More values on the same line.
    pub CONTINUATIONS {
        r"\b(?:(?:followed|proceeded) by|then|after that),? (?:(?:there )?follows? )?(?:the |an? )?(?:(?:sequence|list) of )?$",
            as in "followed by a list of ";
        r"\bsame line (?:contains|has|follows?) $", as in "the same line contains ";
    }

    /// A block of `count` passes.
    pub ANNOUNCEMENTS {
        r"(?<count><n>) (?:\([^()]*\) )?(?:(?:more|next|following|subsequent|further|input|remaining|other) )?"
        r"(?:lines?|rows|strings follow)\b", as in "‹n› more lines";
        r"(?:next|following|then|follow) (?<count><f>) (?:[a-z]+ )?(?:descriptions|queries|blocks|pairs|groups|strings)",
            as in "then ‹q› queries";
        r"(?<count><f>) (?:descriptions|queries|blocks) (?:\w+ ){0,3}follow", as in "‹t› descriptions of plates follow";
        r"each (?:one )?of the (?<count><f>) [a-z]+s\b", as in "each of the ‹m› roads";
    }

    /// Lines that are like some before them.
    pub ECHOES {
        r"\b(?:same|similar) (?:form|way|manner)|\bsimilarly|\banalogous", as in "in the same format";
        r"\bof the (?:second|other|last) [a-z]+", as in "the vertices of the second polygon";
    }

    /// What a number counts.
    pub COUNTERS {
        r"(?:number|amount|count) of (?<things>(?:[a-z]+ ?){1,2})", as in "the number of cities";
    }

    pub CASE_COUNTERS {
        r"(?:number|amount|count) of (?:the |input )?<cases>\b", as in "the number of test cases";
        r"<f> test ?cases", as in "there are ‹t› test cases";
    }

    /// A list that is one token.
    pub NO_SPACES {
        r"\b(?:without|no) (?:any )?(?:spaces?|separators?|delimiters?)\b", as in "with no spaces between them";
        r"\bnot (?:separated|delimited)\b", as in "they are not separated by spaces";
    }

    /// A line of the input, told by its place.
    pub LINES {
        r"\b(?:first|second|third|fourth|fifth|next|following|last|final|only|single|separate|new|another)"
        r"(?: (?:input|<n>))? (?:lines?|rows?)\b", as in "on the next line";
        r"\bline <n>|<n> (?:more )?lines\b", as in "line two";
    }

    /// A value of the input, told by its sort and its name.
    pub NAMED_VALUES {
        r"\b(?:strings?|words?|integers?|arrays?|sequences?|permutations?|characters?|grid|matrix) (?<name>‹[A-Za-z][^›≤<=]*›)",
            as in "the string ‹s›";
    }
}
