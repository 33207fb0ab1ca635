//! The final word on an imported schema, which the `jsonschema` crate has.

use std::sync::{Arc, OnceLock};

use jsonschema::error::ValidationErrorKind;
use jsonschema::{
    Draft, EmailOptions, PatternCache, PatternOptions, ValidationError, ValidationOptions,
    Validator,
};
use serde_json::{Value, json};

use super::{meter, subschemas};
use crate::read::types::dates;
use crate::report::{
    Expected, Issue, IssueCode, MAX_ISSUES, Path, SchemaError, Segment, ValueType, quote,
};
use crate::shape::{KeywordCheck, is_quick_match, pattern_weight};

/// The steps for a verdict, beyond some for each part of the value. About half a second.
const VERDICT_STEPS: usize = 20_000_000;
/// Each step may leave an error, so this bounds memory.
const REPORT_STEPS: usize = 200_000;
const MAX_BACKTRACKS: usize = 4096;
/// For all of a schema's compiled patterns.
const PATTERN_BYTES: usize = 48 << 20;

/// Compiles a document's checks, which share their patterns.
#[derive(Clone)]
pub(super) struct Compiler {
    patterns: PatternCache,
    bytes_per_pattern: usize,
    may_backtrack: bool,
    heaviest_pattern: usize,
    /// About how much memory the patterns may take.
    pub pattern_bytes: usize,
}

impl Compiler {
    pub fn new(document: &mut Value) -> Self {
        let mut patterns = std::collections::HashSet::new();
        subschemas::each_mut(document, &mut |schema| {
            patterns.extend(schema.get("pattern").and_then(Value::as_str).map(str::to_owned));
            let by_pattern = schema.get("patternProperties").and_then(Value::as_object);
            patterns.extend(by_pattern.into_iter().flat_map(|patterns| patterns.keys().cloned()));
        });
        Self {
            patterns: PatternCache::new(),
            bytes_per_pattern: PATTERN_BYTES / patterns.len().max(4),
            // Only a counted repeat makes a short pattern large.
            pattern_bytes: patterns
                .iter()
                .map(|pattern| if pattern.contains('{') { 2 << 20 } else { 256 << 10 })
                .sum::<usize>()
                .min(PATTERN_BYTES),
            heaviest_pattern: patterns
                .iter()
                .map(|pattern| pattern_weight(pattern))
                .max()
                .unwrap_or(0),
            may_backtrack: patterns.iter().any(|pattern| meter::may_backtrack(pattern)),
        }
    }

    fn options(&self, document: &Value) -> ValidationOptions<'static> {
        let limits = PatternOptions::fancy_regex()
            .backtrack_limit(MAX_BACKTRACKS)
            .size_limit(self.bytes_per_pattern)
            .dfa_size_limit(self.bytes_per_pattern / 4);
        // Offline even if another crate in the build has turned the retrievers on.
        let mut options = jsonschema::options()
            .offline()
            .with_pattern_options(limits)
            .with_pattern_cache(self.patterns.clone())
            .should_validate_formats(true)
            .with_email_options(EmailOptions::default().with_required_tld().without_display_text())
            .with_format("time", |text: &str| {
                (dates::jiff::TIME.normalize)(text).is_ok_and(|(_, coerced)| !coerced)
            });
        options = options
            .with_format("ipvanyaddress", |text: &str| text.parse::<std::net::IpAddr>().is_ok());
        for version in ["1", "3", "4", "5", "6", "7", "8"] {
            options = options.with_format(format!("uuid{version}"), move |text: &str| {
                has_format("uuid", text) && text.get(14..15) == Some(version)
            });
        }
        let draft = Draft::default().detect(document);
        for format in LATER_FORMATS.into_iter().filter(|_| draft < Draft::Draft201909) {
            options = options.with_format(format, move |text: &str| has_format(format, text));
        }
        options
    }

    pub fn compile(&self, document: Arc<Value>) -> Result<KeywordCheck, SchemaError> {
        let validator = self.options(&document).build(&document).map_err(|error| match error.kind() {
            ValidationErrorKind::Referencing(cause) => SchemaError::new(format!(
                "a reference can't be resolved, and only those within the schema are followed: {cause}"
            )),
            _ => SchemaError::new(format!(
                "not a valid JSON Schema, at \"#{}\": {error}",
                error.instance_path()
            )),
        })?;
        let size = subschemas::size(&document).0 + usize::from(self.may_backtrack) * MAX_BACKTRACKS;
        let check =
            Check { validator, metered: OnceLock::new(), compiler: self.clone(), document, size };
        Ok(Arc::new(move |value, describes| check.run(value, describes)))
    }
}

/// Formats that some older draft lacks.
const LATER_FORMATS: [&str; 4] = ["date", "duration", "uri-reference", "uuid"];

fn has_format(format: &str, text: &str) -> bool {
    static VALIDATOR: OnceLock<Option<Validator>> = OnceLock::new();
    let validator = VALIDATOR.get_or_init(|| {
        let properties: Value =
            LATER_FORMATS.into_iter().map(|format| (format, json!({"format": format}))).collect();
        jsonschema::options()
            .should_validate_formats(true)
            .build(&json!({"properties": properties}))
            .ok()
    });
    validator.as_ref().is_some_and(|validator| validator.is_valid(&json!({format: text})))
}

struct Check {
    document: Arc<Value>,
    size: usize,
    validator: Validator,
    /// The same with its steps counted, which is slower.
    metered: OnceLock<Option<Validator>>,
    compiler: Compiler,
}

impl Check {
    fn metered(&self) -> Option<&Validator> {
        let build = || {
            let options =
                self.compiler.options(&self.document).with_keyword(meter::KEYWORD, |_, cost, _| {
                    Ok(Box::new(meter::Cost(cost.as_u64().unwrap_or(1) as usize)))
                });
            options.build(&meter::with_costs(&self.document)).ok()
        };
        self.metered.get_or_init(build).as_ref()
    }

    fn run(&self, value: &Value, describes: bool) -> Option<Vec<Issue>> {
        let (size, longest_path) = subschemas::size(value);
        is_quick_match(self.compiler.heaviest_pattern, || subschemas::long_text_bytes(value))
            .then_some(())?;
        // The crate remembers its verdicts, so it tries each schema on each value at most once.
        let is_valid = match size.saturating_mul(self.size) <= VERDICT_STEPS {
            true => self.validator.is_valid(value),
            false => {
                meter::within(VERDICT_STEPS + 32 * size, || Some(self.metered()?.is_valid(value)))??
            }
        };
        if is_valid {
            return Some(Vec::new());
        }
        let (steps, describe) =
            (REPORT_STEPS / (1 + longest_path / 64), |error| issues(&error, value, &self.document));
        let listed = describes.then(|| self.metered()).flatten().and_then(|metered| {
            meter::within(steps, || {
                metered.iter_errors(value).take(10 * MAX_ISSUES).flat_map(describe).collect()
            })
            .or_else(|| meter::within(steps, || metered.validate(value).err().map(describe))?)
        });
        let unlisted = || {
            vec![Issue::of(IssueCode::Schema, Expected::Keyword(quote::literal("$schema")), None)]
        };
        Some(listed.filter(|issues: &Vec<_>| !issues.is_empty()).unwrap_or_else(unlisted))
    }
}

fn issues(error: &ValidationError<'_>, root: &Value, document: &Value) -> Vec<Issue> {
    let path = path(error.instance_path().as_str(), root);
    let at = |key: Option<&str>, mut issue: Issue| {
        issue.path = path
            .segments()
            .iter()
            .cloned()
            .chain(key.map(|key| Segment::Key(key.into())))
            .collect();
        issue
    };
    let received = || Some(quote::value(error.instance()));
    match error.kind() {
        ValidationErrorKind::Required { property } => {
            vec![at(
                property.as_str(),
                Issue::of(IssueCode::Missing, Expected::Type(ValueType::Any), None),
            )]
        }
        ValidationErrorKind::AdditionalProperties { unexpected }
        | ValidationErrorKind::UnevaluatedProperties { unexpected } => unexpected
            .iter()
            .map(|key| at(Some(key), Issue::of(IssueCode::UnknownKey, Expected::Nothing, None)))
            .collect(),
        ValidationErrorKind::FalseSchema => {
            vec![at(None, Issue::of(IssueCode::Schema, Expected::Nothing, received()))]
        }
        ValidationErrorKind::Pattern { pattern } => {
            vec![at(
                None,
                Issue::of(IssueCode::Pattern, Expected::Pattern(pattern.clone()), received()),
            )]
        }
        ValidationErrorKind::Format { format } if format == "date" => {
            vec![at(
                None,
                Issue::of(IssueCode::WrongType, Expected::Type(ValueType::Date), received()),
            )]
        }
        kind => {
            let rule = match document.pointer(error.schema_path().as_str()) {
                Some(value) => quote::message(&quote::member(kind.keyword(), value)),
                None => quote::literal(kind.keyword()),
            };
            vec![at(None, Issue::of(IssueCode::Schema, Expected::Keyword(rule), received()))]
        }
    }
}

/// A JSON pointer does not say whether `0` is a key or an index. The value does.
fn path(pointer: &str, root: &Value) -> Path {
    let mut value = root;
    let segment = |step: &str| {
        let key = step.replace("~1", "/").replace("~0", "~");
        let index = key.parse::<usize>().ok().filter(|_| value.is_array());
        value = index.map_or_else(|| &value[&key], |index| &value[index]);
        index.map_or(Segment::Key(key), Segment::Index)
    };
    pointer.split('/').skip(1).map(segment).collect()
}
