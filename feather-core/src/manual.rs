//! The manual. Start with the [tutorial], and then pick a task from the [recipes].
//!
//! | Reference | Topic |
//! | --- | --- |
//! | [attributes](macro@crate::StructuredOutput) | The derive, rules, serde's attributes, field types |
//! | [reading] | What is repaired, what is refused, and why |
//! | [sources] | Citations, and refusing made-up values |
//! | [prompts] | Styles, retry messages, locales |
//! | [schemas] | Run-time schemas, JSON Schema, providers |
//! | [streaming] | Previews, retries, mending |
//! | [tools] | Tool calls, for every API and open model |
//! | [notations] | YAML, tags, tables, sections and calls |
//! | [python], [command], [service] | The same reader outside Rust |
//! | [benchmarks] | Every figure, with its method |
//! | [architecture] | The code on one page, and its checks |

// A page's links lead to files. Those in `links.md` come first, and so lead to these modules.
macro_rules! pages {
    ($($page:ident)*) => {$(
        #[doc = include_str!("../links.md")]
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages!(tutorial recipes reading sources prompts schemas streaming tools notations);
pages!(python command service benchmarks architecture);
