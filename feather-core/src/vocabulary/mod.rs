//! Every word that reading depends on. Each list is declared here, and spelt out in one file for
//! each language.

#[rustfmt::skip]
mod en;
#[rustfmt::skip]
mod ja;
mod words;

pub use en::{MONTHS, ORDINAL_ENDINGS, SCALES, SHORT_SCALES, WEEKDAYS};
pub use ja::{HALVES_OF_DAY, SCALES as KANJI_SCALES};
pub use words::{AnyOf, Words};

/// The common codes of ISO 4217, without those that are also words or units, such as `CUP`.
pub const CURRENCY_CODES: &str = "USD EUR GBP JPY CNY CHF CAD AUD NZD INR KRW SGD HKD TWD SEK NOK \
    DKK ISK PLN CZK HUF RON BGN UAH RUB TRY ILS AED SAR QAR KWD EGP ZAR NGN KES BRL MXN ARS CLP \
    COP THB MYR IDR PHP VND PKR BDT";

/// Other letters that stand straight before an amount.
pub const CURRENCY_LETTERS: &str = "RM RS RP KR FR RMB";

macro_rules! declare {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        pub const $name: &Words = {
            // A constant would be copied into each part of the program that names it.
            static WORDS: Words = Words::new(en::$name, ja::$name);
            &WORDS
        };
    )*};
}

declare! {
    /// Calls what follows an example, and so no answer.
    EXAMPLE,
    /// Before a word for an example, shows that it is one that the model was given.
    REFERS_BACK,
    /// After a word for an example, shows that it is the model's input.
    INPUT,
    /// Marks an attempt as the one that counts, if a word for the answer follows.
    FINAL,
    /// Marks an attempt as the one that counts, unless a word for a part follows.
    CORRECTED,
    /// What a whole answer is called.
    WHOLE_ANSWER,
    /// What a part of an answer is called.
    PART,
    /// Opens a sentence that takes back what came before.
    RETRACTION,
    /// The same, where it is an exclamation and not a verb: "Wait, no" but not "Wait a day".
    EXCLAIMED_RETRACTION,
    /// Between two lists, shows that the second replaces the first.
    CORRECTION,
    /// May stand before a retraction.
    FILLER,
    /// Between a subject and its value.
    COPULA,
    /// Ends a sentence after its value.
    SENTENCE_END,
    /// Says that rows are left out, wherever it stands.
    OMISSION,
    /// Says so in an aside, or beside a count or a word for rows.
    MORE,
    /// After a word for more, shows that it compares two things.
    COMPARISON,
    /// A whole element that stands for others.
    ET_CETERA,
    /// Offers more help, which ends the model's turn.
    OFFER,
    /// The model can't or won't answer.
    APOLOGY,
    /// Asks or advises the user to do something.
    REQUEST,
    /// Makes what is said beside it untrue.
    NEGATION,
    /// Makes what is said beside it depend on something.
    CONDITION,
    /// Makes what is said beside it unsure.
    DOUBT,
    /// The model speaks of itself.
    SPEAKER,
    /// After JSON, a label whose value must be in that JSON.
    THE_ANSWER,
    /// A label for the answer itself, which outranks the steps before it.
    ANSWER,
    /// Other labels and subjects that mean the answer.
    ANSWER_LABEL,
    /// Names a row of a table that sums the others up.
    #[cfg(feature = "notations")]
    SUMMARY,
    /// Subjects that mean the answer when it is true or false.
    CLAIM,
    /// May stand beside a label for the answer, and leaves its meaning alone.
    LABEL_MODIFIER,
    /// Ends a label, and starts what it is about: "the sentiment *of* the review".
    LABEL_END,
    /// A key under which a value is not offered as the answer.
    NOT_AN_ANSWER,
    YES,
    NO,
    /// Other words that are a whole reply of true.
    TRUE,
    FALSE,
    /// Stands for null in a value that is not text.
    NULL,
    /// Says that the source does not give a value.
    NOT_GIVEN,
    /// Opens a text that says that a list is empty.
    NOTHING,
    /// Too common in keys to show that two mean the same.
    KEY_FILLER,
    /// Part of the name of a tag around reasoning.
    REASONING,
    /// A heading that opens a reply with its reasoning.
    REASONING_HEADING,
}
