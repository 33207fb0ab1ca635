//! The fields that all requests about a reply share.

/// Declares a request with `text`, `mode` and `locale` around its own fields.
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
        }
    };
}

pub(super) use request;
