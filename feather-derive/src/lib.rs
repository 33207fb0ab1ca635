//! The `StructuredOutput` derive. Use it through `feather-core`, which documents it.
//!
//! The pipeline is `attrs` → `model` → `check` → `emit`. Once code is emitted, nothing can fail.

mod attrs;
mod check;
mod emit;
mod model;
mod serde_keys;

use proc_macro::TokenStream;

/// Implements `StructuredOutput` for a struct or an enum.
#[proc_macro_derive(StructuredOutput, attributes(feather, serde))]
pub fn derive_structured_output(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let checked = model::Input::new(&input).and_then(|model| check::all(&model).map(|()| model));
    match checked {
        Ok(model) => emit::implementation(&model).into(),
        Err(errors) => {
            [errors.write_errors(), emit::stub(&input)].into_iter().map(TokenStream::from).collect()
        }
    }
}
