type List = &'static [&'static str];

pub const EXAMPLE: List = &["example", "sample", "template", "hypothetical", "for instance", "e.g."];
pub const REFERS_BACK: List = &["the", "your", "this", "that", "each", "their", "its", "given", "provided",
    "from", "in", "of", "on", "per", "with", "to", "by", "using", "following"];
pub const INPUT: List = &["text", "input", "document", "email", "message", "sentence", "passage", "file",
    "size", "id", "mean", "you", "above"];
pub const FINAL: List = &["final", "correct"];
pub const CORRECTED: List = &["corrected"];
pub const WHOLE_ANSWER: List = &["answer", "json", "version", "output", "result", "response", "solution"];
pub const PART: List = &["row", "rows", "item", "items", "entry", "entries", "record", "records", "line", "lines",
    "element", "elements", "field", "fields", "results"];
pub const RETRACTION: List = &["actually", "correction", "oops", "sorry", "scratch that"];
pub const EXCLAIMED_RETRACTION: List = &["wait", "edit", "hold on"];
pub const CORRECTION: List = &["correct", "corrected", "correction", "wait", "sorry", "actually", "instead",
    "revised", "revision", "wrong", "mistake"];
pub const FILLER: List = &["but", "oh", "ah", "hmm", "no", "well"];
pub const COPULA: List = &["is", "are"];
pub const SENTENCE_END: List = &[];

pub const OMISSION: List = &["truncated", "brevity", "and so on", "list continues", "to be continued",
    "showing first", "showing the first", "showing only"];
pub const MORE: List = &["more", "remaining", "continue", "continues", "continued", "other", "others",
    "further", "omitted", "skipped", "rest of", "etc"];
pub const COMPARISON: List = &["than"];
pub const ET_CETERA: List = &["etc", "etc.", "and so on"];

pub const OFFER: List = &["let me know", "hope this", "hope that", "hope it", "feel free", "anything else",
    "would you like", "do you want", "if you", "should you"];
pub const APOLOGY: List = &["unfortunately", "i can't", "i cannot", "i can not", "i couldn't", "i could not",
    "i won't", "i'm unable", "i am unable", "i was unable", "i'm not able", "i am not able", "i don't have",
    "i don't see", "i do not", "i need more", "sorry, but", "please provide", "please send"];
pub const REQUEST: List = &["please", "kindly", "could you", "can you", "would you", "you could", "you can",
    "you may", "you might", "you should", "i need", "i'll need", "i would need", "send me", "tell me",
    "give me", "go ahead"];
pub const NEGATION: List = &["not", "no", "never", "neither", "nor", "cannot", "nobody", "none", "nothing",
    "unable", "hardly", "isn't", "aren't", "wasn't", "weren't", "don't", "doesn't", "didn't", "can't",
    "couldn't", "won't", "wouldn't", "shouldn't", "hasn't", "haven't"];
pub const CONDITION: List = &["if", "unless", "whether", "depends", "depending", "assuming", "suppose",
    "supposing", "provided that", "as long as", "only when", "except"];
pub const DOUBT: List = &["maybe", "perhaps", "possibly", "might", "could", "either", "unsure", "unclear",
    "doubt", "doubtful", "unlikely", "improbable", "impossible", "untrue", "wrong", "incorrect"];
pub const SPEAKER: List = &["i", "i'm", "i've", "i'll", "i'd", "let me", "of course", "sure", "certainly"];

pub const THE_ANSWER: List = &["answer"];
pub const ANSWER: List = &["answer", "result", "verdict"];
pub const ANSWER_LABEL: List = &["total", "sum", "count", "score", "rating", "grade", "label", "category",
    "class", "classification", "sentiment", "tone", "intent", "topic", "team", "department", "priority",
    "decision", "judgment", "judgement", "conclusion", "prediction", "choice", "option", "output",
    "response", "solution", "value", "winner"];
#[cfg(feature = "notations")]
pub const SUMMARY: List = &["total", "totals", "subtotal", "grand total", "sum", "average", "mean"];
pub const CLAIM: List = &["statement", "claim", "this", "that", "it"];
pub const LABEL_MODIFIER: List = &["the", "a", "my", "our", "its", "so", "thus", "therefore", "hence", "then",
    "final", "overall", "correct", "right", "best", "most", "likely", "appropriate", "grand", "predicted",
    "chosen", "selected", "assigned", "detected", "short", "numeric", "numerical", "number", "amount",
    "review", "review's", "text's", "here", "here's", "is", "it", "clear", "that"];
pub const LABEL_END: List = &["of", "for", "to"];
pub const NOT_AN_ANSWER: List = &["error", "errors", "exception", "examples", "schema", "format"];

pub const YES: List = &["yes"];
pub const NO: List = &["no"];
pub const TRUE: List = &["correct", "affirmative"];
pub const FALSE: List = &["incorrect", "negative"];
pub const NULL: List = &["null", "none", "n/a"];
pub const NOT_GIVEN: List = &["null", "none", "nil", "n/a", "na", "unknown", "unspecified", "unavailable",
    "undefined", "missing", "tbd", "omitted", "left out", "not stated", "not given", "not provided",
    "not specified", "not mentioned", "not available", "not applicable", "not found", "not present",
    "not included", "not listed", "not in"];
pub const NOTHING: List = &["no", "none", "nothing"];
pub const KEY_FILLER: List = &["a", "an", "the", "is", "has", "of", "at", "by", "in", "on", "to", "for", "per"];

pub const REASONING: List = &["think", "thought", "reason", "scratchpad", "reflect", "analysis"];
pub const REASONING_HEADING: List = &["thinking process", "thought process"];

pub const MONTHS: List = &["january", "february", "march", "april", "may", "june", "july", "august",
    "september", "october", "november", "december"];
pub const ORDINAL_ENDINGS: List = &["st", "nd", "rd", "th"];
pub const WEEKDAYS: List = &["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
/// Each with its power of ten.
pub const SCALES: &[(&str, i64)] = &[("hundred", 2), ("thousand", 3), ("lakh", 5), ("million", 6), ("crore", 7), ("billion", 9), ("trillion", 12), ("mn", 6), ("bn", 9)];
/// The same, where they touch their number.
pub const SHORT_SCALES: &[(&str, i64)] = &[("k", 3), ("m", 6), ("b", 9)];
