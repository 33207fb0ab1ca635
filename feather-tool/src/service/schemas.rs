//! Compiles the schemas in requests, and keeps the most recent.

use std::sync::{Mutex, PoisonError};

use feather_core::{Schema, Toolset, Value};
use lru::LruCache;
use serde_json::value::RawValue;

use super::Service;
use super::problem::Problem;

const MAX_SCHEMAS: usize = 128;
const MAX_BYTES: usize = 64 << 20;

/// Keyed by the schema's text, so that a known one is not even parsed.
pub struct Schemas(Mutex<LruCache<String, Schema>>);

impl Schemas {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::unbounded()))
    }

    fn compiled(&self, text: &str) -> Result<Schema, String> {
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(schema) = cache().get(text) {
            return Ok(schema.clone());
        }
        let document = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let schema = Schema::from_json_schema(&document).map_err(|error| error.to_string())?;
        let mut cache = cache();
        cache.put(text.to_owned(), schema.clone());
        let bytes = |cache: &LruCache<_, Schema>| {
            cache.iter().map(|(_, schema)| schema.estimated_bytes()).sum::<usize>()
        };
        while cache.len() > MAX_SCHEMAS || bytes(&cache) > MAX_BYTES {
            cache.pop_lru();
        }
        Ok(schema)
    }
}

impl Service {
    fn refuse_if_large(&self, what: &str, document: &RawValue) -> Result<(), Problem> {
        let limit = self.settings.max_schema_bytes.get();
        if document.get().len() > limit {
            Err(Problem::too_large(what, limit, "bytes"))
        } else {
            Ok(())
        }
    }

    pub fn tools(&self, definitions: &RawValue) -> Result<Toolset<Value>, Problem> {
        self.refuse_if_large("the list of tools", definitions)?;
        let bad = |reason: String| Problem::bad_request(format!("bad tools: {reason}"));
        let definitions =
            serde_json::from_str(definitions.get()).map_err(|error| bad(error.to_string()))?;
        Toolset::from_definitions(&definitions).map_err(|error| bad(error.to_string()))
    }

    pub fn schema(&self, document: &RawValue) -> Result<Schema, Problem> {
        self.refuse_if_large("the schema", document)?;
        let compiled = self.schemas.compiled(document.get());
        compiled.map_err(|reason| Problem::bad_request(format!("bad schema: {reason}")))
    }
}
