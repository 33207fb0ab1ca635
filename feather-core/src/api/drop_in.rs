//! Reading for types that have only `Deserialize`.

use serde::de::DeserializeOwned;

use super::{Extracted, extracted};
use crate::options::Options;
use crate::read::deserializer::{deserialized_as, outline};
use crate::report::Error;
use crate::shape::View;

/// A drop-in for `serde_json::from_str` that finds the answer in a reply and repairs it.
///
/// Keys are folded and values coerced as for a derived type, and each issue has its path. That does
/// not reach what serde buffers before it says what it wants: flattened fields, and enums that are
/// untagged or internally tagged. The first call for a type runs its `Deserialize` on no data, to
/// learn its shape, so that must return its errors and not panic on them.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Host {
///     address: std::net::IpAddr,
///     port: u16,
/// }
///
/// let host: Host = feather_core::from_str("Here it is: {Address: '192.0.2.1', port: '80',}")?;
/// assert_eq!((host.address.is_ipv4(), host.port), (true, 80));
/// # Ok::<(), feather_core::Error>(())
/// ```
///
/// # Errors
///
/// When there is no JSON, it is ambiguous, cut off or unreadable, or serde refuses it.
pub fn from_str<T: DeserializeOwned>(reply: &str) -> Result<T, Error> {
    extracted::value(reply, &View::root(outline::<T>()), |reader, view| {
        deserialized_as(reader, view.shape)
    })
}

/// Like [`from_str`], with options, and with a report of each repair.
///
/// # Errors
///
/// As for [`from_str`].
pub fn from_str_with<T: DeserializeOwned>(
    reply: &str,
    options: &Options,
) -> Result<Extracted<T>, Error> {
    extracted::reported(reply, View::root(outline::<T>()), options, |reader, view| {
        deserialized_as(reader, view.shape)
    })
}
