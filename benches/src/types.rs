//! The target types. Each has the same rules for Feather and for garde.

use std::collections::{BTreeMap, HashMap};

use feather_core::StructuredOutput;
use garde::Validate;
use serde::{Deserialize, Serialize};

macro_rules! targets {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, StructuredOutput, Validate)]
        #[garde(allow_unvalidated)]
        $item
    )*};
}
pub(crate) use targets;

targets! {
    pub struct Order {
        #[garde(length(min = 1))]
        pub name: String,
        #[feather(gt = 0)] #[garde(range(min = 1))]
        pub quantity: u32,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Sentiment { Positive, Negative, Neutral }

    pub struct Review {
        pub sentiment: Sentiment,
        #[feather(ge = 0, le = 1)] #[garde(range(min = 0.0, max = 1.0))]
        pub score: f64,
        #[garde(length(min = 1))]
        pub summary: String,
        #[feather(max_items = 10)] #[garde(length(max = 10))]
        pub tags: Vec<String>,
    }

    pub struct Invoice {
        #[garde(length(min = 1))]
        pub vendor: String,
        #[garde(length(min = 1))]
        pub number: String,
        #[feather(ge = 0)] #[garde(range(min = 0.0))]
        pub total: f64,
        pub paid: bool,
        pub note: Option<String>,
        #[feather(min_items = 1)] #[garde(length(min = 1), dive)]
        pub items: Vec<Item>,
    }

    pub struct Item {
        #[garde(length(min = 1))]
        pub name: String,
        #[feather(gt = 0)] #[garde(range(min = 1))]
        pub quantity: u32,
        #[feather(ge = 0)] #[garde(range(min = 0.0))]
        pub unit_price: f64,
    }

    pub struct File {
        #[garde(length(min = 1))]
        pub path: String,
        #[garde(length(min = 1))]
        pub content: String,
    }

    pub struct Profile {
        pub id: u64, pub first_name: String, pub last_name: String, pub email: String,
        #[feather(le = 150)] #[garde(range(max = 150))]
        pub age: u8,
        pub active: bool, pub city: String, pub country: String, pub postal_code: String, pub latitude: f64,
        pub longitude: f64, pub employer: String, pub title: String, pub salary: u32, pub remote: bool,
        pub years_of_experience: u16, pub language: String, pub verified: bool, pub balance: i64, pub rating: f32,
    }

    #[serde(tag = "tool", rename_all = "snake_case")]
    pub enum Action {
        Search { #[garde(length(min = 1))] query: String, #[feather(ge = 1)] #[garde(range(min = 1))] limit: Option<u32> },
        Finish { #[garde(length(min = 1))] answer: String },
    }

    #[derive(Default)]
    pub struct Listing {
        pub title: String,
        pub price: Option<f64>, pub bedrooms: Option<u8>, pub bathrooms: Option<u8>, pub area: Option<f64>,
        pub floor: Option<i16>, pub garden: Option<bool>, pub garage: Option<bool>, pub heating: Option<String>,
        pub agent: Option<String>, pub built: Option<u16>, pub energy: Option<String>, pub pets: Option<bool>,
    }

    pub struct Tallies {
        pub counts: HashMap<String, u32>,
        pub weights: BTreeMap<String, f64>,
    }

    pub struct Series {
        pub times: Vec<u64>,
        pub readings: Vec<f64>,
        pub outline: Vec<(i32, i32)>,
    }

    #[serde(untagged)]
    pub enum Cell { Whole(i64), Fraction(f64), Text(String), Formula { expression: String, cached: f64 } }

    pub struct Sheet {
        pub cells: Vec<Cell>,
    }

    pub struct Section {
        #[garde(length(min = 1))]
        pub heading: String,
        #[garde(dive)]
        pub sections: Vec<Section>,
    }

    pub struct Entities {
        pub names: Vec<String>,
        pub labels: Vec<Sentiment>,
    }
}
