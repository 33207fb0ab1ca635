//! What each provider's structured output accepts. All their differences are in this table.

/// A model API that constrains its output with a subset of JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI, with `strict: true`.
    #[serde(rename = "openai")]
    OpenAi,
    /// Anthropic's `output_config.format`, or a strict tool.
    Anthropic,
    /// Gemini's `responseJsonSchema` or `parametersJsonSchema`.
    Gemini,
    /// llama.cpp, and Ollama's `format`, which is passed on to it.
    #[serde(alias = "ollama")]
    LlamaCpp,
}

pub(super) struct Dialect {
    pub name: &'static str,
    /// `$schema`, `title`, `default`, `examples`, `uniqueItems`, and open objects.
    pub is_standard: bool,
    pub root_must_be_object: bool,
    /// Maps, and values of any type.
    pub open_values: bool,
    pub recursion: Recursion,
    pub has_const: bool,
    pub has_references: bool,
    /// A description may stand beside a `$ref`.
    pub describes_references: bool,
    pub multiple_of: bool,
    pub integer_bounds: bool,
    pub float_bounds: bool,
    pub exclusive_bounds: bool,
    pub lengths: bool,
    pub patterns: Patterns,
    pub formats: &'static [&'static str],
    /// The greatest `minItems`.
    pub min_items: usize,
    /// The greatest `maxItems`, if it takes any.
    pub max_items: Option<usize>,
    pub prefix_items: bool,
    /// How many keys may be left out of `required`. Further optional ones are required and nullable.
    pub optional_keys: usize,
    pub limits: Limits,
}

#[derive(PartialEq, Eq)]
pub(super) enum Recursion {
    Any,
    ThroughOptionalKeys,
    Never,
}

#[derive(PartialEq, Eq)]
pub(super) enum Patterns {
    Any,
    /// No flags, lookaround, word boundaries, Unicode classes or large counts.
    Simple,
    /// Simple, with `^…$` around all of it, no `\d` or the like, and no way to match a quote.
    Anchored,
    Never,
}

pub(super) struct Limits {
    pub properties: usize,
    pub levels: usize,
    pub enum_values: usize,
    /// Of all keys and allowed values.
    pub characters: usize,
    /// Of one enum with more than 250 values.
    pub long_enum_characters: usize,
    pub union_keys: usize,
}

const ANY: usize = usize::MAX;
const UNLIMITED: Limits = Limits {
    properties: ANY,
    levels: ANY,
    enum_values: ANY,
    characters: ANY,
    long_enum_characters: ANY,
    union_keys: ANY,
};

pub(super) const STANDARD: Dialect = Dialect {
    name: "JSON Schema",
    is_standard: true,
    root_must_be_object: false,
    open_values: true,
    recursion: Recursion::Any,
    has_const: true,
    has_references: true,
    describes_references: true,
    multiple_of: true,
    integer_bounds: true,
    float_bounds: true,
    exclusive_bounds: true,
    lengths: true,
    patterns: Patterns::Any,
    formats: &["date", "time", "date-time", "uuid", "uri"],
    min_items: ANY,
    max_items: Some(ANY),
    prefix_items: true,
    optional_keys: ANY,
    limits: UNLIMITED,
};

/// Of a tool's properties, Ollama keeps only their types, descriptions and allowed values.
#[cfg(feature = "tools")]
pub(super) const OLLAMA_TOOL: Dialect = Dialect {
    name: "Ollama",
    is_standard: false,
    root_must_be_object: true,
    recursion: Recursion::Never,
    has_const: false,
    has_references: false,
    multiple_of: false,
    integer_bounds: false,
    float_bounds: false,
    lengths: false,
    patterns: Patterns::Never,
    formats: &[],
    min_items: 0,
    max_items: None,
    prefix_items: false,
    ..STANDARD
};

impl Provider {
    pub(super) fn dialect(self) -> Dialect {
        const COMMON: Dialect = Dialect {
            is_standard: false,
            describes_references: false,
            multiple_of: false,
            root_must_be_object: true,
            lengths: false,
            prefix_items: false,
            ..STANDARD
        };
        match self {
            Self::OpenAi => Dialect {
                name: "OpenAI",
                multiple_of: true,
                open_values: false,
                has_const: false,
                patterns: Patterns::Simple,
                formats: &[
                    "date",
                    "time",
                    "date-time",
                    "duration",
                    "email",
                    "hostname",
                    "ipv4",
                    "ipv6",
                    "uuid",
                ],
                optional_keys: 0,
                limits: Limits {
                    properties: 5000,
                    levels: 10,
                    enum_values: 1000,
                    characters: 120_000,
                    long_enum_characters: 15_000,
                    union_keys: ANY,
                },
                ..COMMON
            },
            Self::Anthropic => Dialect {
                name: "Anthropic",
                open_values: false,
                recursion: Recursion::Never,
                integer_bounds: false,
                float_bounds: false,
                patterns: Patterns::Simple,
                formats: &[
                    "date",
                    "time",
                    "date-time",
                    "duration",
                    "email",
                    "hostname",
                    "ipv4",
                    "ipv6",
                    "uuid",
                    "uri",
                ],
                min_items: 1,
                max_items: None,
                describes_references: true,
                optional_keys: 24,
                limits: Limits { union_keys: 16, ..UNLIMITED },
                ..COMMON
            },
            Self::Gemini => Dialect {
                name: "Gemini",
                recursion: Recursion::ThroughOptionalKeys,
                has_const: false,
                exclusive_bounds: false,
                patterns: Patterns::Never,
                formats: &["date", "time", "date-time"],
                prefix_items: true,
                ..COMMON
            },
            Self::LlamaCpp => Dialect {
                name: "llama.cpp",
                prefix_items: true,
                min_items: 1999,
                max_items: Some(1999),
                root_must_be_object: false,
                float_bounds: false,
                lengths: true,
                patterns: Patterns::Anchored,
                formats: &["date", "time", "date-time", "uuid"],
                ..COMMON
            },
        }
    }
}

impl Patterns {
    pub fn admit(&self, pattern: &str) -> bool {
        let escapes = || pattern.split('\\').skip(1).filter_map(|after| after.chars().next());
        let counts = pattern.split('{').skip(1).filter_map(|after| after.split_once('}'));
        let is_simple = !pattern.replace("(?:", "").contains("(?")
            && !pattern.contains("[:")
            && escapes().all(|c| !c.is_ascii_alphanumeric() || "dDwWsSnrt".contains(c))
            && counts.flat_map(|(count, _)| count.split(',')).all(|count| count.len() <= 2);
        let is_anchored =
            pattern.starts_with('^') && pattern.ends_with('$') && !pattern.contains("(?");
        match self {
            Self::Any => true,
            Self::Simple => is_simple,
            Self::Anchored => is_simple && is_anchored && stays_inside_string(pattern),
            Self::Never => false,
        }
    }
}

/// llama.cpp applies a pattern to the raw JSON, where a quote ends the string and a backslash
/// starts an escape. It takes a pattern that it can't parse for any string.
fn stays_inside_string(pattern: &str) -> bool {
    let (mut rest, mut groups) = (&pattern.as_bytes()[1..pattern.len() - 1], 0);
    while let [first, tail @ ..] = rest {
        rest = match (first, tail) {
            (b'\\', [escaped, tail @ ..]) if b"^$.[]()|{}*+?".contains(escaped) => tail,
            (b'[', _) => {
                let Some(len) = tail.iter().position(|byte| *byte == b']') else { return false };
                let class = &tail[..len];
                let spans = |byte| {
                    class
                        .array_windows()
                        .any(|&[low, dash, high]| dash == b'-' && (low..=high).contains(&byte))
                };
                if class.starts_with(b"^")
                    || b"\"\\".iter().any(|&byte| class.contains(&byte) || spans(byte))
                {
                    return false;
                }
                &tail[len + 1..]
            }
            (b'.' | b'"' | b'\\' | b'^' | b'$', _) => return false,
            (b'|', _) if groups == 0 => return false,
            _ => tail,
        };
        groups += i32::from(*first == b'(') - i32::from(*first == b')');
    }
    true
}
