//! Replies that are built to make a reader slow, and the ways of reading them.

#![allow(dead_code, reason = "the values are read and dropped")]

use std::collections::BTreeMap;

use feather_core::{Mode, Options, StructuredOutput, Toolset, Value};

#[derive(StructuredOutput)]
pub struct Record {
    name: String,
    age: Option<u32>,
    tags: Option<Vec<u8>>,
    tree: Option<Tree>,
}

#[derive(StructuredOutput)]
#[serde(untagged)]
pub enum Tree {
    Sum { left: Box<Tree>, plus: u8 },
    Product { left: Box<Tree>, times: u8 },
    Many(Vec<Tree>),
    Leaf(u8),
}

/// A start, a piece that is repeated, and an end. `#` in the piece counts up.
pub const REPLIES: [(&str, [&str; 3]); 61] = [
    ("open braces", ["", "{", ""]),
    ("open brackets in prose", ["", "see [ ", ""]),
    ("unclosed objects", ["", "{\"a\": 1 ", ""]),
    ("unclosed strings", ["", "\n{'x': 'a ", ""]),
    ("closers", ["{\"name\": \"a\"}", "}", ""]),
    ("quotes", ["{\"name\": \"", "\" ", ""]),
    ("quoted words", ["{\"name\": \"", "say \"hi\", ", "ok\"}"]),
    ("backslashes", ["{\"name\": \"", "\\d", "\"}"]),
    ("comment openers", ["", "{/* ", ""]),
    ("comments", ["{\"name\": \"a\",", "// x\n", "}"]),
    ("spaces", ["{\"name\": \"a\"", " ", "}"]),
    ("one word", ["", "a", ""]),
    ("bars", ["", "a|", ""]),
    ("pairs on a line", ["", "a: ", ""]),
    ("fences", ["", "```json\n", ""]),
    ("lists closed by fences", ["", "[\"a\"\r```\r", ""]),
    ("full-width lists", ["", "［\"a\"｝\n", ""]),
    ("rows of broken lists", ["", "[oak, [\"a\"], ", ""]),
    ("opening tags", ["", "<think>", ""]),
    ("closing tags", ["", "</think>", ""]),
    ("reasoning blocks", ["", "<think>a</think>b\n", ""]),
    ("angle brackets", ["", "<a>", ""]),
    ("equal attempts", ["", "{\"name\": \"a\"}\n", ""]),
    ("different attempts", ["", "Or: {\"name\": \"#\"}\n", ""]),
    ("lists in pieces", ["", "More:\n[\"#\"]\n", ""]),
    ("noise objects", ["", "{\"x\": {\"y\": #}} ", ""]),
    ("repeated keys", ["{", "\"name\": \"a\", ", "}"]),
    ("unknown keys", ["{\"name\": \"a\", ", "\"age_#\": 1, ", "}"]),
    ("bad elements", ["{\"name\": \"a\", \"tags\": [", "-1, ", "]}"]),
    ("endless digits", ["{\"name\": \"a\", \"age\": ", "9", "}"]),
    ("grouped digits", ["{\"name\": \"a\", \"age\": 1", ",000", "}"]),
    ("unquoted text", ["{\"name\": ", "a / ", "}"]),
    ("bullets", ["", "- item #\n", ""]),
    ("key-value lines", ["", "name: a\n", ""]),
    ("labels", ["", "yes: 1\n", ""]),
    ("members outside", ["{\"name\": \"a\"}\n", "note #: b\nname: a\n", ""]),
    ("colons", ["{\"name\": \"a\"} ", "a: ", ""]),
    ("literals outside", ["[\"a\"]\n", "\"a\"\n", ""]),
    ("sentences", ["{\"name\": \"a\"}\n", "(So. ", ""]),
    ("open calls", ["", "f(a=[ <p><parameter=x>", "{\"name\": \"a\"}"]),
    ("examples", ["", "For example, the final sample: {\"name\": \"#\"} ", ""]),
    ("final answers", ["", "Final answer: {\"name\": \"#\"}\n", ""]),
    ("prefills", ["", "</think>name: a, ", "}"]),
    ("formulas", ["{\"name\": \"", "$\\to$ \\( $ ", "\"}"]),
    ("open tuples", ["{\"name\": \"a\", \"tags\": ", "(1, ", "}"]),
    ("tags in strings", ["{\"name\": \"", "a<b>", "\"}"]),
    ("boxes", ["", "\\boxed{1} ", ""]),
    ("paragraphs", ["", "name:\nx\ny: 1\n", "age: 1"]),
    ("blank lines", ["{\"name\": \"a\"}", "\n", "[1]"]),
    ("yaml rows", ["```yaml\nname: a\ntags:\n", "  - # # é\n", "```"]),
    ("yaml blocks", ["", "```yaml\nname: a\n```\n", ""]),
    ("yaml flow", ["name: a\ntags: ", "[é, ", ""]),
    ("elements", ["<name>a</name><tags>", "<item>#</item>", "</tags>"]),
    ("open elements", ["", "<a><b>x</c> ", "\n<name>a</name>"]),
    ("equal elements", ["", "<r><name>a</name></r> so: ", ""]),
    ("table rows", ["| name | age |\n|-|-|\n", "| a | # |\n", ""]),
    ("calls", ["", "<function=f><parameter=name>a</parameter></function>", ""]),
    ("sections", ["[[ ## name ## ]]", "a[[ ## k# ## ]]", ""]),
    ("marked calls", ["", "So:\n[TOOL_CALLS]f[ARGS]{\"name\": \"a\"}", ""]),
    ("unmarked calls", ["So:\n", "[f(name=[\n", "so."]),
    ("nested unions", ["{\"name\": \"a\", \"tree\": [", "~", "]}"]),
];

pub fn build([start, piece, end]: &[&str; 3], bytes: usize) -> String {
    let piece = piece.replace(
        '~',
        &format!("{}\"1\"{}, ", "{\"left\": ".repeat(100), ", \"times\": 1}".repeat(100)),
    );
    let pieces = (0..bytes / piece.len()).map(|count| piece.replace('#', &count.to_string()));
    format!("{start}{}{end}", pieces.collect::<String>())
}

fn in_mode<T: StructuredOutput>(reply: &str, mode: Mode) {
    drop(T::extract_with(reply, &Options::new().mode(mode)));
}

fn streamed<T: StructuredOutput>(reply: &str) {
    let mut stream = T::stream();
    let boundary =
        |at| (at..reply.len()).find(|at| reply.is_char_boundary(*at)).unwrap_or(reply.len());
    (0..reply.len())
        .step_by(16)
        .for_each(|at| stream.push(&reply[boundary(at)..boundary(at + 16)]));
}

#[derive(StructuredOutput)]
#[serde(rename_all = "snake_case")]
#[allow(dead_code)]
enum Tool {
    F { name: String },
}

pub type Reader = (&'static str, fn(&str));

pub const READERS: [Reader; 13] = [
    ("tools", |reply| drop(Toolset::<Tool>::new().map(|tools| tools.extract(reply)))),
    ("struct", |reply| in_mode::<Record>(reply, Mode::Repair)),
    ("struct, strict", |reply| in_mode::<Record>(reply, Mode::Strict)),
    ("struct, salvage", |reply| in_mode::<Record>(reply, Mode::Salvage)),
    ("list", |reply| in_mode::<Vec<String>>(reply, Mode::Repair)),
    ("list, salvage", |reply| in_mode::<Vec<String>>(reply, Mode::Salvage)),
    ("map", |reply| in_mode::<BTreeMap<String, String>>(reply, Mode::Repair)),
    ("Value", |reply| in_mode::<Value>(reply, Mode::Repair)),
    ("number, salvage", |reply| in_mode::<u32>(reply, Mode::Salvage)),
    ("repair", |reply| drop(feather_core::repair(reply))),
    ("key_values", |reply| drop(feather_core::key_values(reply))),
    ("stream, struct", streamed::<Record>),
    ("stream, list", streamed::<Vec<String>>),
];
