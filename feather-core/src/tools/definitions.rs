//! Tools in the form that each API takes, and the reverse.

use serde_json::{Value, json};

use super::arguments::Tool;
use crate::json_schema::{self, Provider};
use crate::report::{SchemaError, quote};

/// An API that takes a list of tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Api {
    /// OpenAI's Chat Completions, and the servers that copy it.
    #[serde(rename = "openai_chat")]
    OpenAiChat,
    /// OpenAI's Responses.
    #[serde(rename = "openai_responses")]
    OpenAiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// Ollama's `/api/chat`.
    Ollama,
    /// The result of MCP's `tools/list`.
    Mcp,
}

impl Api {
    fn check_name(self, name: &str) -> Result<(), SchemaError> {
        let (marks, longest) = match self {
            Self::OpenAiChat | Self::OpenAiResponses => ("_-", 64),
            Self::Anthropic => ("_-", 128),
            Self::Gemini => ("_.:-", 128),
            Self::Mcp => ("_.-", 128),
            Self::Ollama => return Ok(()),
        };
        let starts_well =
            self != Self::Gemini || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if starts_well
            && name.len() <= longest
            && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        {
            return Ok(());
        }
        let first = if starts_well { "" } else { ", starting with a letter or _" };
        Err(SchemaError::new(format!(
            "{self:?} refuses the tool name {}: it takes up to {longest} ASCII letters, digits and any of {marks}{first}",
            quote::text(name)
        )))
    }
}

/// What Anthropic allows of strict tools, optional keys and unions, in all of a request's schemas.
const STRICT_BUDGET: [usize; 3] = [20, 24, 16];

pub fn write(tools: &[Tool], api: Api) -> Result<Value, SchemaError> {
    let mut budget = STRICT_BUDGET;
    let definition = |Tool { name, description, schema }: &Tool| {
        api.check_name(name)?;
        let strict = match api {
            Api::OpenAiChat | Api::OpenAiResponses => {
                schema.to_json_schema_for(Provider::OpenAi).ok()
            }
            Api::Anthropic => schema
                .to_json_schema_for(Provider::Anthropic)
                .ok()
                .filter(|form| spend(&mut budget, form)),
            _ => None,
        };
        // What strict mode can't express is sent without it, and is checked all the same.
        let (is_strict, mut parameters) = match (strict, api) {
            (Some(form), _) => (true, form),
            (_, Api::Gemini) => (
                false,
                schema.to_json_schema_for(Provider::Gemini).map_err(|error| error.under(name))?,
            ),
            (_, Api::Ollama) => (
                false,
                json_schema::for_ollama_tool(schema.root()).map_err(|error| error.under(name))?,
            ),
            _ => (false, json_schema::for_prompt(schema.root())),
        };
        if let Some(keywords) = parameters.as_object_mut() {
            keywords.retain(|keyword, value| {
                keyword != "title" && !(keyword == "description" && value == description)
            });
            keywords.entry("type").or_insert("object".into());
        }
        let mut definition = json!({"name": name});
        if !description.is_empty() {
            definition["description"] = description.as_str().into();
        }
        definition[match api {
            Api::Anthropic => "input_schema",
            Api::Gemini => "parametersJsonSchema",
            Api::Mcp => "inputSchema",
            _ => "parameters",
        }] = parameters;
        if is_strict || matches!(api, Api::OpenAiChat | Api::OpenAiResponses) {
            definition["strict"] = is_strict.into();
        }
        match api {
            Api::OpenAiChat | Api::Ollama => {
                definition = json!({"type": "function", "function": definition})
            }
            Api::OpenAiResponses => definition["type"] = "function".into(),
            _ => {}
        }
        Ok(definition)
    };
    let list = tools.iter().map(definition).collect::<Result<Value, SchemaError>>()?;
    Ok(if api == Api::Gemini { json!([{"functionDeclarations": list}]) } else { list })
}

/// Whether one more strict tool fits, which is then counted.
fn spend(budget: &mut [usize; 3], form: &Value) -> bool {
    let [optional, unions] = json_schema::optional_and_union_keys(form);
    let fits = budget[0] >= 1 && budget[1] >= optional && budget[2] >= unions;
    if fits {
        *budget = [budget[0] - 1, budget[1] - optional, budget[2] - unions];
    }
    fits
}

#[cfg(feature = "json-schema")]
pub fn read(definitions: &Value) -> Result<Vec<Tool>, SchemaError> {
    let holders = ["result", "tools", "functionDeclarations", "function_declarations", "function"];
    if let Value::Array(listed) = definitions {
        return Ok(listed.iter().map(read).collect::<Result<Vec<_>, _>>()?.concat());
    } else if let Some(inner) = holders.iter().find_map(|key| definitions.get(key)) {
        return read(inner);
    }
    let name = definitions["name"].as_str().filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| {
        SchemaError::new(format!("a tool's definition has no name: {}", quote::value(definitions)))
    })?;
    let keys = [
        "parameters",
        "parametersJsonSchema",
        "parameters_json_schema",
        "input_schema",
        "inputSchema",
    ];
    let none = json!({"type": "object", "properties": {}, "additionalProperties": false});
    let parameters = match keys.iter().map(|key| &definitions[key]).find(|schema| !schema.is_null())
    {
        Some(schema) if *schema == json!({}) => &json!({"type": "object"}),
        Some(schema) => schema,
        None if let Some(schema) = definitions.get("schema") => schema,
        None => &none,
    };
    let schema = crate::Schema::from_json_schema(parameters).map_err(|error| error.under(name))?;
    let description = definitions["description"].as_str().unwrap_or_default().into();
    Ok(vec![Tool { name: name.into(), description, schema }])
}
