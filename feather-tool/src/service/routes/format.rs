//! The kinds of answer that `/v1/parse` reads.

use feather_core::{Error, Options, StructuredOutput};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::answer::{self, Answer, How, Json, json};
use crate::service::problem::Problem;

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Json,
    List,
    Number,
    Boolean,
}

impl Format {
    pub fn read(self, reply: &str, how: &How) -> Result<Answer, Error> {
        let options = how.options();
        match self {
            Self::Json => answer::read(reply, None, how),
            Self::List => Ok(Vec::<Value>::extract_with(reply, &options)?.map(json)),
            Self::Number => number(reply, &options),
            Self::Boolean => Ok(bool::extract_with(reply, &options)?.map(json)),
        }
    }

    /// The schema, held to this format's type.
    pub fn narrow(self, schema: Json) -> Result<Json, Problem> {
        let types: &[&str] = match self {
            Self::Json => return Ok(schema),
            Self::List => &["array"],
            Self::Number => &["number", "integer"],
            Self::Boolean => &["boolean"],
        };
        let mismatch = || {
            let wanted = types[0];
            Problem::bad_request(format!("this format needs a schema that allows type {wanted}"))
        };
        let document = if schema.get() == "true" { "{}" } else { schema.get() };
        let mut keywords: Map<_, _> = serde_json::from_str(document).map_err(|_| mismatch())?;
        let allows = |name: &&&str| match keywords.get("type") {
            Some(Value::Array(allowed)) => allowed.iter().any(|allowed| allowed == **name),
            Some(allowed) => allowed == **name,
            None => true,
        };
        let narrowed = types.iter().find(allows).ok_or_else(mismatch)?;
        keywords.insert("type".into(), (*narrowed).into());
        Ok(json(keywords))
    }
}

/// A float rounds a long integer, so a whole number is read again as an integer.
fn number(reply: &str, options: &Options) -> Result<Answer, Error> {
    let float = f64::extract_with(reply, options)?;
    if float.value.fract() != 0.0 {
        return Ok(float.map(json));
    }
    let is_too_long =
        float.value.abs() >= i128::MAX as f64 && !reply[float.span.clone()].contains(['e', 'E']);
    match i128::extract_with(reply, options) {
        Ok(integer) if integer.value as f64 == float.value => {
            Ok(float.map(|_| json(integer.value)))
        }
        Err(error) if is_too_long => Err(error),
        _ => Ok(float.map(json)),
    }
}
