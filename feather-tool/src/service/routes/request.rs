//! The fields that all requests about a reply share.

use crate::service::problem::Problem;

const MAX_MARKS: usize = 16;
const MAX_MARK_BYTES: usize = 64;

pub fn checked_marks(reasoning_marks: Vec<[String; 2]>) -> Result<Vec<[String; 2]>, Problem> {
    if reasoning_marks.len() > MAX_MARKS {
        return Err(Problem::too_large("reasoning_marks", MAX_MARKS, "pairs"));
    } else if reasoning_marks.iter().flatten().any(|mark| mark.len() > MAX_MARK_BYTES) {
        return Err(Problem::too_large("a reasoning mark", MAX_MARK_BYTES, "bytes"));
    }
    Ok(reasoning_marks)
}

/// Declares a request with `text` and the options for reading it around its own fields.
///
/// serde's `flatten` would do, but it can neither refuse a misspelt field nor leave a schema unparsed.
macro_rules! request {
    ($name:ident, $example:literal, { $($fields:tt)* }) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        struct $name {
            /// The model's reply.
            #[schema(example = $example)]
            text: String,
            $($fields)*
            /// `strict`, `repair` (the default) or `salvage`.
            #[schema(value_type = Option<String>, example = "repair")]
            mode: Option<feather_core::Mode>,
            /// The language of messages: `en` (the default) or `ja`.
            #[schema(value_type = Option<String>, example = "en")]
            locale: Option<feather_core::Locale>,
            /// The model stopped at its token limit, so only a value with all its own closers is whole.
            hit_token_limit: Option<bool>,
            /// Further pairs of marks around reasoning, at most 16.
            #[schema(value_type = Option<Vec<Vec<String>>>, example = json!([["<plan>", "</plan>"]]))]
            reasoning_marks: Option<Vec<[String; 2]>>,
            /// The document that the model was asked about. A field with `x-in-source` must be found in it.
            source: Option<String>,
            /// How to read a date such as 03/04/2026: `day_first` or `month_first`.
            #[schema(value_type = Option<String>)]
            date_order: Option<feather_core::DateOrder>,
            /// What starts the fraction in a number such as "1,234": `point` or `comma`.
            #[schema(value_type = Option<String>)]
            decimal_mark: Option<feather_core::DecimalMark>,
        }

        impl $name {
            /// The request, and how to read its text and word the reply.
            fn decode(body: &$crate::service::body::JsonBody) -> Result<(Self, $crate::answer::How, feather_core::Locale), $crate::service::problem::Problem> {
                let mut request: Self = body.decode()?;
                let marks = request.reasoning_marks.take().unwrap_or_default();
                let how = $crate::answer::How {
                    mode: request.mode.unwrap_or_default(),
                    hit_token_limit: request.hit_token_limit.unwrap_or_default(),
                    reasoning_marks: $crate::service::routes::request::checked_marks(marks)?,
                    source: request.source.take().map(Into::into),
                    date_order: request.date_order,
                    decimal_mark: request.decimal_mark,
                };
                let locale = request.locale.unwrap_or_default();
                Ok((request, how, locale))
            }
        }
    };
}

pub(super) use request;
