//! The final word on an imported schema, which the `jsonschema` crate has.

use std::sync::Arc;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use crate::report::{Expected, Issue, IssueCode, Path, SchemaError, Segment, ValueType, quote};
use crate::shape::Check;

pub(super) fn compile(document: &Arc<Value>) -> Result<Check, SchemaError> {
    // Offline even if another crate in the build has turned the retrievers on.
    let validator = jsonschema::options().offline().build(document).map_err(|error| match error
        .kind()
    {
        ValidationErrorKind::Referencing(cause) => SchemaError::new(format!(
            "a reference can't be resolved, and only those within the schema are followed: {cause}"
        )),
        _ => SchemaError::new(format!(
            "not a valid JSON Schema, at \"#{}\": {error}",
            error.instance_path()
        )),
    })?;
    let document = Arc::clone(document);
    Ok(Arc::new(move |value| match validator.is_valid(value) {
        true => Vec::new(),
        false => validator
            .iter_errors(value)
            .flat_map(|error| issues(&error, value, &document))
            .collect(),
    }))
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
