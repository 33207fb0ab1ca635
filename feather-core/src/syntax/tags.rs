//! Markup around a value: `<answer>`, `<|im_end|>`, `[TOOL_CALLS]`, `[[ ## name ## ]]`.

use super::unquoted;
use crate::vocabulary::{EXAMPLE, REASONING};

/// The longest tag, with its attributes.
pub const MAX_LEN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `<name>` or `</name>`.
    Element,
    /// A chat template's `<|name|>`, `◁name▷` or `[NAME]`.
    Token,
    /// DSPy's `[[ ## name ## ]]`, which lasts until the next one.
    Section,
}

#[derive(Clone, Copy)]
pub struct Tag<'t> {
    pub name: &'t str,
    /// What follows the name: ` id="1"`, or `=path`.
    pub attributes: &'t str,
    pub style: Style,
    pub closes: bool,
    pub len: usize,
}

const BARS: [char; 2] = ['|', '｜'];
/// Words in a token's name that only say which end of a block it is.
const OPENING: [&str; 3] = ["start", "begin", "of"];
const CLOSING: [&str; 2] = ["end", "stop"];

impl<'t> Tag<'t> {
    /// The tag that `text` starts with.
    pub fn parse(text: &'t str) -> Option<Self> {
        if let Some(rest) = text.strip_prefix("[[ ## ") {
            let name = &rest[..rest.bytes().take(MAX_LEN).position(|byte| byte == b' ')?];
            let (style, len) = (Style::Section, name.len() + "[[ ##  ## ]]".len());
            let tag = Self { name, attributes: "", style, closes: false, len };
            return rest[name.len()..].starts_with(" ## ]]").then_some(tag);
        }
        let (open, inside, close) = enclosed(text)?;
        let bare = inside.trim_matches(BARS);
        let named = bare.trim_start_matches('/').trim_start_matches(BARS);
        let is_in_name =
            |byte: &u8| byte.is_ascii_alphanumeric() || b"_-:.|".contains(byte) || !byte.is_ascii();
        let (name, attributes) = named.split_at(named.bytes().take_while(is_in_name).count());
        let style =
            if open == '<' && bare.len() == inside.len() { Style::Element } else { Style::Token };
        let len = open.len_utf8() + inside.len() + close.len_utf8();
        let is_among =
            |words: &[&str], word: &str| words.iter().any(|w| w.eq_ignore_ascii_case(word));
        // Gemma closes `<|name>` with `<name|>`.
        let closes = bare.starts_with('/')
            || inside.ends_with(BARS) && !inside.starts_with(BARS)
            || (style == Style::Token || name.contains('_'))
                && parts(name).any(|word| is_among(&CLOSING, word));
        let tag = Self { name, attributes, style, closes, len };
        let fits = match open {
            // Other square brackets are lists and asides.
            '[' => {
                let is_capitals = name.len() > 3 && !named.contains(char::is_lowercase);
                (is_capitals || attributes.is_empty() && tag.names_reasoning())
                    && attributes.bytes().all(|byte| byte == b' ' || byte.is_ascii_uppercase())
                    && unquoted::keyword(name).is_none()
            }
            _ => attributes.is_empty() || attributes.starts_with([' ', '=', '/']),
        };
        (fits && name.starts_with(char::is_alphabetic)).then_some(tag)
    }

    /// The tag that `text` ends with.
    #[inline]
    pub fn ending(text: &'t str) -> Option<Self> {
        text.ends_with(['>', ']', '▷']).then_some(())?;
        let near = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LEN))..];
        let start = near.rfind(['<', '[', '◁'])?;
        Self::parse(&near[start..]).filter(|tag| start + tag.len == near.len())
    }

    /// Whether more text could make a tag of the start of `text`.
    pub fn may_be_unfinished(text: &str) -> bool {
        let mut chars = text.chars();
        let (first, rest) = (chars.next(), chars.as_str());
        let may_go_on = match first {
            Some('<' | '◁') => !rest.starts_with(' ') && !rest.contains(['>', '▷']),
            // One more character tells a token from a link.
            Some('[') => {
                let inside = rest.trim_suffix(']');
                inside.chars().all(|c| c.is_alphabetic() || "/_ [#".contains(c))
                    && (inside.len() == rest.len() || Tag::parse(text).is_some())
            }
            _ => false,
        };
        may_go_on && text.len() < MAX_LEN && !text.contains(['\n', '{'])
    }

    /// What it says that its content is: `path` in `<path>`, `<parameter=path>` and
    /// `<parameter name="path">`.
    pub fn label(&self) -> &'t str {
        let named = self
            .attributes
            .strip_prefix('=')
            .or_else(|| Some(self.attributes.split_once(" name=")?.1));
        let quotes = ['"', '\'', '\\'];
        named
            .and_then(|name| name.trim_start_matches(quotes).split(quotes).next())
            .unwrap_or(self.name)
    }

    pub fn names_reasoning(&self) -> bool {
        REASONING.are_part_of(self.name)
            && !self.attributes.ends_with('/')
            && !self.name.starts_with("no")
    }

    pub fn names_example(&self) -> bool {
        EXAMPLE.occur_in(self.name)
    }

    /// Whether it stands around one argument of a call.
    pub fn names_parameter(&self) -> bool {
        let last = parts(self.name).last().unwrap_or_default();
        matches!(last, "parameter" | "param" | "argument" | "arg" | "escape")
            || self.name == "arg_value"
    }

    /// Whether it stands around a call, or several.
    pub fn names_call(&self) -> bool {
        let has = |wanted: &str| parts(self.name).any(|word| word.eq_ignore_ascii_case(wanted));
        (has("tool") || has("function")) && (has("call") || has("calls") || has("use"))
            || has("invoke")
            || self.name == "python_tag"
            || self.name == "function" && self.attributes.starts_with('=')
    }

    /// Whether a chat template puts it around a turn.
    pub fn is_chat_token(&self) -> bool {
        const BARLESS: [&str; 7] =
            ["s", "eos", "bos", "pad", "end_of_turn", "start_of_turn", "INST"];
        BARLESS.contains(&self.name)
            || self.style == Style::Token
                && self.attributes.is_empty()
                && self.len > self.name.len() + 3
    }

    /// Whether the two are the same but for which end they are: `<|START_X|>` and `<|END_X|>`.
    pub fn pairs_with(&self, other: &Tag<'_>) -> bool {
        let stem = |name: &'_ str| {
            let is_end =
                |word: &&str| OPENING.iter().chain(&CLOSING).any(|w| w.eq_ignore_ascii_case(word));
            parts(name).filter(|word| !is_end(word)).collect::<String>().to_ascii_lowercase()
        };
        self.name == other.name || stem(self.name) == stem(other.name)
    }
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

/// The brackets that `text` starts with, and what they hold, if that may be a tag's name.
fn enclosed(text: &str) -> Option<(char, &str, char)> {
    let open = text.chars().next()?;
    let close = match open {
        '<' => '>',
        '[' => ']',
        '◁' => '▷',
        _ => return None,
    };
    let rest = &text[open.len_utf8()..];
    rest.starts_with(|c: char| c.is_alphabetic() || c == '/' || BARS.contains(&c)).then_some(())?;
    let near = &rest.as_bytes()[..rest.len().min(MAX_LEN)];
    let end = match close {
        '▷' => memchr::memmem::find(near, "▷".as_bytes())?,
        _ => near.iter().position(|byte| b"<>[]{\n".contains(byte))?,
    };
    let is_link = rest[end..].starts_with("](");
    (rest[end..].starts_with(close) && !is_link).then(|| (open, &rest[..end], close))
}
