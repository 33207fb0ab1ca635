//! The fields that the replies of the `/v1/extract` routes share.

use feather_core::{Error, Locale};
use serde::Serialize;
use utoipa::ToSchema;

use crate::outcome::Reasons;

#[derive(Serialize, ToSchema)]
pub struct Status {
    success: bool,
    error: Option<String>,
    #[serde(flatten)]
    reasons: Option<Reasons>,
}

impl Status {
    pub fn new(error: Option<&Error>, locale: Locale) -> Self {
        Self {
            success: error.is_none(),
            error: error.map(|error| error.message_in(locale)),
            reasons: error.map(|error| Reasons::new(error, locale)),
        }
    }
}
