use std::fmt;

use serde_json::Value;

use super::arguments::{self, ReadArguments, Tool};
use super::{Api, Call, Calls, definitions, text};
use crate::api::{Extracted, Reply, ReplyStream, Schema, StructuredOutput};
use crate::options::{self, Options};
use crate::prompt;
use crate::report::{
    Cause, Error, Expected, Issue, IssueCode, Locale, Path, Phrase, Place, SchemaError, Segment,
    quote,
};
use crate::shape::{Kind, View};
use crate::source;

type Extract<T> = fn(&Schema, &str, &Options) -> Result<Extracted<T>, Error>;

/// The tools that a model may call. Each variant of an enum is one, with its doc comment as the
/// description.
///
/// ```
/// use feather_core::{Api, StructuredOutput, Toolset};
///
/// #[derive(Debug, PartialEq, StructuredOutput)]
/// #[serde(rename_all = "snake_case")]
/// enum Tool {
///     /// High and low water at a harbour.
///     Tides { harbour: String },
/// }
///
/// let tools = Toolset::<Tool>::new()?;
/// assert_eq!(tools.definitions(Api::Anthropic)?[0]["name"], "tides");
///
/// let wanted = Tool::Tides { harbour: "Oban".into() };
/// assert_eq!(tools.read_call("tides", r#"{"harbour": "Oban"}"#)?, wanted);
/// assert_eq!(tools.extract("[tides(harbour='Oban')]")?.calls[0].value, wanted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Toolset<T> {
    tools: Vec<Tool>,
    locale: Locale,
    pub(super) read: ReadArguments<T>,
    extract: Extract<T>,
}

impl<T: StructuredOutput> Toolset<T> {
    /// One tool for each variant of `T`, however it is tagged. Data that is no struct is the
    /// argument `value`.
    ///
    /// # Errors
    ///
    /// When `T` is no enum.
    pub fn new() -> Result<Self, SchemaError> {
        let view = View::root(T::SHAPE).bare();
        let Kind::Union(union) = &view.shape.kind else {
            return Err(SchemaError::new(
                "a toolset is made of an enum, with one variant for each tool",
            ));
        };
        let variants = union.variants.iter().enumerate().filter(|(_, variant)| !variant.other);
        let tools = variants.map(|(index, variant)| Tool::of_variant(index, variant)).collect();
        Self::of(tools, view.locale(), arguments::as_variant, |schema, text, options| {
            arguments::extract(schema, text, options, arguments::as_variant)
        })
    }
}

#[cfg(feature = "json-schema")]
impl Toolset<Value> {
    /// Tools that are known only at run time: a list of definitions in any [`Api`]'s form, or each
    /// a bare `name`, `description` and `parameters`. A call's value is its arguments.
    ///
    /// # Errors
    ///
    /// When there is no tool, one has no name or a bad schema, or two have the same name.
    pub fn from_definitions(definitions: &Value) -> Result<Self, SchemaError> {
        Self::of(
            definitions::read(definitions)?,
            Locale::En,
            arguments::as_value,
            |schema, text, options| arguments::extract(schema, text, options, arguments::as_value),
        )
    }
}

impl<T> Toolset<T> {
    fn of(
        tools: Vec<Tool>,
        locale: Locale,
        read: ReadArguments<T>,
        extract: Extract<T>,
    ) -> Result<Self, SchemaError> {
        let mut names = std::collections::HashSet::new();
        match tools.iter().find(|tool| !names.insert(&tool.name)) {
            _ if tools.is_empty() => Err(SchemaError::new("there is no tool")),
            Some(twice) => {
                Err(SchemaError::new(format!("two tools are named {}", quote::text(&twice.name))))
            }
            None => Ok(Self { tools, locale, read, extract }),
        }
    }

    /// The value of a request's `tools`. A tool is strict where the API has that and can express
    /// it. Rules that the API can't take go into the descriptions, and are still checked here.
    ///
    /// # Errors
    ///
    /// When the API would refuse a name, or can't express a recursive type.
    pub fn definitions(&self, api: Api) -> Result<Value, SchemaError> {
        definitions::write(&self.tools, api)
    }

    /// Tells a model with no tool support what it can call, and how. Read its reply with
    /// [`extract`](Self::extract).
    pub fn dump_prompt(&self) -> String {
        self.dump_prompt_in(self.locale)
    }

    /// Like [`dump_prompt`](Self::dump_prompt), in the given locale.
    pub fn dump_prompt_in(&self, locale: Locale) -> String {
        let described = self.tools.iter().map(|Tool { name, description, schema }| {
            let heading = format!("{}: {}", quote::line(name), quote::line(description));
            format!("{}\n{}", heading.trim_end(), prompt::form(schema.root().view(), locale))
        });
        let parts = [locale.say(Phrase::ToolsOpening)]
            .into_iter()
            .chain(described)
            .chain([locale.say(Phrase::ToolsClosing)]);
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// Reads one call as an API gives it. The arguments may be broken or empty.
    ///
    /// # Errors
    ///
    /// When there is no such tool, or the arguments are refused. Send
    /// [`retry_prompt`](Error::retry_prompt) back as that call's result.
    pub fn read_call(&self, name: &str, arguments: &str) -> Result<T, Error> {
        self.read_call_with(name, arguments, &options::DEFAULT).map(|found| found.value)
    }

    /// Like [`read_call`](Self::read_call), with options, and with its repairs and citations.
    ///
    /// # Errors
    ///
    /// As for [`read_call`](Self::read_call).
    pub fn read_call_with(
        &self,
        name: &str,
        arguments: &str,
        options: &Options,
    ) -> Result<Extracted<T>, Error> {
        (self.extract)(&self.named(name)?.schema, arguments, options)
            .map_err(|error| error.in_locale(self.locale))
    }

    /// Reads one call's arguments as they arrive.
    ///
    /// # Errors
    ///
    /// When there is no such tool.
    pub fn stream_call(&self, name: &str) -> Result<ReplyStream<T>, Error>
    where
        T: 'static,
    {
        self.stream_call_with(name, &options::DEFAULT)
    }

    /// Like [`stream_call`](Self::stream_call), with options.
    ///
    /// # Errors
    ///
    /// When there is no such tool.
    pub fn stream_call_with(&self, name: &str, options: &Options) -> Result<ReplyStream<T>, Error>
    where
        T: 'static,
    {
        Ok(ReplyStream::new(self.named(name)?.schema.clone(), options, self.extract))
    }

    /// Reads all the calls of a response: those that the API gives, or else those in its text.
    ///
    /// # Errors
    ///
    /// As for [`extract`](Self::extract), and when the model declined.
    pub fn read_reply(&self, reply: &Reply) -> Result<Calls<T>, Error> {
        self.read_reply_with(reply, &options::DEFAULT)
    }

    /// Like [`read_reply`](Self::read_reply), with options. `Salvage` reads as `Repair` does.
    ///
    /// # Errors
    ///
    /// As for [`read_reply`](Self::read_reply).
    pub fn read_reply_with(&self, reply: &Reply, options: &Options) -> Result<Calls<T>, Error> {
        let options = &text::without_salvage(options);
        reply.check_not_declined().map_err(|error| error.in_locale(self.locale))?;
        if reply.hit_token_limit || options.hit_token_limit {
            return Err(
                Error::unreadable(Cause::TokenLimit, Path::default(), "", 0).in_locale(self.locale)
            );
        } else if reply.calls.is_empty() {
            return self.extract_with(&reply.text, options);
        }
        let prose =
            crate::locate::without_reasoning(&reply.text, options).unwrap_or_default().concat();
        let mut all = Calls { calls: Vec::new(), text: prose.trim().into(), repairs: Vec::new() };
        for call in &reply.calls {
            let under_tool = |path: &mut Path| path.prefix(Segment::Key(call.name.clone()));
            let found = (self.extract)(&self.named(&call.name)?.schema, &call.arguments, options);
            let mut found =
                found.map_err(|error| error.with_paths(under_tool).in_locale(self.locale))?;
            found.repairs.iter_mut().for_each(|repair| under_tool(&mut repair.path));
            all.repairs.append(&mut found.repairs);
            all.calls.push(Call {
                id: call.id.clone(),
                name: call.name.clone(),
                value: found.value,
            });
        }
        Ok(all)
    }

    /// Reads the calls in a model's raw text, whichever family's format it uses.
    ///
    /// # Errors
    ///
    /// When any call is cut off, unknown or invalid. Half a plan is never returned.
    pub fn extract(&self, reply: &str) -> Result<Calls<T>, Error> {
        self.extract_with(reply, &options::DEFAULT)
    }

    /// Like [`extract`](Self::extract), with options. `Salvage` reads as `Repair` does.
    ///
    /// # Errors
    ///
    /// As for [`extract`](Self::extract), and whenever the model hit its token limit: another call
    /// may have been about to come.
    pub fn extract_with(&self, reply: &str, options: &Options) -> Result<Calls<T>, Error> {
        self.tools
            .iter()
            .try_for_each(|tool| source::require(tool.schema.root(), options))
            .and_then(|()| text::extract(self, reply, options))
            .map_err(|error| error.in_locale(self.locale))
    }

    pub(super) fn find(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    fn named(&self, name: &str) -> Result<&Tool, Error> {
        self.find(name).ok_or_else(|| {
            Error::invalid(vec![(self.unknown(name), 0)], 0, "", Place::START)
                .in_locale(self.locale)
        })
    }

    pub(super) fn unknown(&self, name: &str) -> Issue {
        let names = self.tools.iter().map(|tool| quote::literal(&tool.name)).collect();
        let mut issue =
            Issue::of(IssueCode::NotAllowed, Expected::OneOf(names), Some(quote::text(name)));
        issue.path = Path::from("tool name");
        issue
    }
}

impl<T> Clone for Toolset<T> {
    fn clone(&self) -> Self {
        Self { tools: self.tools.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Toolset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.tools.iter().map(|tool| &tool.name)).finish()
    }
}
