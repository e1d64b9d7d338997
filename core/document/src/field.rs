//! A field's one description, read from the JSON Schema that its record derives.
//!
//! The doc comment is the help and `title` the label. `extend` may add `unit`, `live` (it can be
//! keyframed), `color`, `hidden` (bookkeeping), `soft_max` (where a slider ends), `step`, `zero` (a word
//! shown for it), `when`, `refers` and `named`.

use serde_json::Value;

/// Numbers with no range of their own stay within this, so that nothing overflows downstream.
const LIMIT: f64 = 1e7;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number,
    Integer,
    /// Three numbers.
    Vector,
    /// Linear red, green and blue.
    Color,
    Toggle,
    Text,
    /// A list of words.
    Words,
    OneOf(Vec<String>),
    SomeOf(Vec<String>),
    /// Numbers and vectors, by names that the record chooses. Each has a path of its own.
    Named,
    /// Anything else; only its record's type checks it.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub label: String,
    pub help: String,
    pub unit: String,
    pub kind: Kind,
    pub min: f64,
    pub max: f64,
    /// Where a slider ends, if short of `max`.
    pub soft_max: Option<f64>,
    /// A round amount, where the range is far wider than any drag.
    pub step: Option<f64>,
    /// What is shown for zero, where that is no amount.
    pub zero: String,
    /// Null for an optional field.
    pub default: Value,
    /// A curve can drive it without recomputing anything.
    pub live: bool,
    pub hidden: bool,
    /// It matters only while another field has certain values, as in `kind=spot|point`.
    when: String,
    /// The kind of thing that it names, if any, such as `texture`.
    pub refers: String,
}

impl Field {
    pub(crate) fn from_schema(name: &str, schema: &Value, default: Value) -> Self {
        let text = |key: &str| schema[key].as_str().unwrap_or_default().replace('\n', " ");
        let bound = |key: &str| schema[key].as_f64().or(schema["items"][key].as_f64());
        Self {
            name: name.to_owned(),
            label: schema["title"].as_str().map_or_else(|| label_of(name), String::from),
            help: text("description"),
            unit: text("unit"),
            kind: kind_of(schema),
            min: bound("minimum").unwrap_or(-LIMIT),
            max: bound("maximum").unwrap_or(LIMIT),
            soft_max: bound("soft_max"),
            step: schema["step"].as_f64(),
            zero: text("zero"),
            default,
            live: schema["live"] == true,
            hidden: schema["hidden"] == true,
            when: text("when"),
            refers: text("refers"),
        }
    }

    pub fn applies_to(&self, record: &Value) -> bool {
        self.when.split_once('=').is_none_or(|(field, values)| match record[field].as_bool() {
            Some(is_on) => values.parse() == Ok(is_on),
            None => values.split('|').any(|value| record[field] == value),
        })
    }

    /// One entry of a [`Kind::Named`] field, as a field of its own.
    pub fn entry(&self, name: &str, kind: Kind) -> Self {
        Self {
            name: format!("{}/{name}", self.name),
            label: label_of(name),
            kind,
            hidden: false,
            ..self.clone()
        }
    }

    /// Whether the field states both ends of its range.
    pub fn is_bounded(&self) -> bool {
        self.min > -LIMIT && self.max < LIMIT
    }

    /// Whether it is an angle that goes all the way round.
    pub fn is_rotation(&self) -> bool {
        self.unit == "°" && self.max >= 360.0
    }

    /// How many numbers a curve must give this field.
    pub fn channels(&self) -> usize {
        if matches!(self.kind, Kind::Vector | Kind::Color) { 3 } else { 1 }
    }

    /// The value in its clean spelling, or what was expected instead.
    pub(crate) fn accept(&self, value: Value) -> Result<Value, String> {
        if value.is_null() && self.default.is_null() {
            return Ok(value);
        }
        let number = |value: &Value| value.as_f64().filter(|n| (self.min..=self.max).contains(n));
        let choose = |options: &[String], value: &Value| {
            let word = value.as_str()?.trim();
            options.iter().find(|option| option.eq_ignore_ascii_case(word)).cloned()
        };
        let list = value.as_array();
        let accepted: Option<Value> = match &self.kind {
            Kind::Number => number(&value).map(Value::from),
            Kind::Integer => number(&value).filter(|n| n.fract() == 0.0).map(|n| (n as i64).into()),
            Kind::Vector | Kind::Color => list
                .filter(|list| list.len() == 3)
                .and_then(|list| list.iter().map(number).collect()),
            Kind::Toggle => value.as_bool().map(Value::from),
            Kind::Text => value.as_str().map(Value::from),
            Kind::Words => list.and_then(|list| list.iter().map(Value::as_str).collect()),
            Kind::OneOf(options) => choose(options, &value).map(Value::from),
            Kind::SomeOf(options) => {
                list.and_then(|list| list.iter().map(|word| choose(options, word)).collect())
            }
            Kind::Named => value.as_object().and_then(|object| {
                let entry = |value: &Value| match value.as_array() {
                    Some(list) if list.len() == 3 => list.iter().map(number).collect(),
                    _ => number(value).map(Value::from),
                };
                object.iter().map(|(name, value)| Some((name.clone(), entry(value)?))).collect()
            }),
            Kind::Other => return Ok(value),
        };
        accepted.ok_or_else(|| {
            let found: String = value.to_string().chars().take(60).collect();
            format!("expected {}, found {found}", self.expectation())
        })
    }

    fn expectation(&self) -> String {
        let range = format!("from {} to {} {}", self.min, self.max, self.unit);
        let range = range.trim_end();
        match &self.kind {
            Kind::Number => format!("a number {range}"),
            Kind::Integer => format!("a whole number {range}"),
            Kind::Vector | Kind::Color => format!("a list of three numbers {range}"),
            Kind::Toggle => "true or false".into(),
            Kind::Text => "text in quotes".into(),
            Kind::Named => "a number, or a list of three, for each name".into(),
            Kind::Words | Kind::Other => "a list of texts".into(),
            Kind::OneOf(options) => format!("one of {}", options.join(", ")),
            Kind::SomeOf(options) => format!("a list of some of {}", options.join(", ")),
        }
    }
}

/// `min_distance` reads as "Min distance".
pub fn label_of(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn kind_of(schema: &Value) -> Kind {
    let is = |schema: &Value, name: &str| schema["type"] == name || schema["type"][0] == name;
    let items = &schema["items"];
    match (options_of(schema), options_of(items)) {
        (options, _) if !options.is_empty() => Kind::OneOf(options),
        (_, options) if !options.is_empty() => Kind::SomeOf(options),
        _ if schema["named"] == true => Kind::Named,
        _ if schema["color"] == true => Kind::Color,
        _ if is(items, "number") && schema["maxItems"] == 3 => Kind::Vector,
        _ if is(items, "string") => Kind::Words,
        _ if is(schema, "number") => Kind::Number,
        _ if is(schema, "integer") => Kind::Integer,
        _ if is(schema, "boolean") => Kind::Toggle,
        _ if is(schema, "string") => Kind::Text,
        _ => Kind::Other,
    }
}

fn options_of(schema: &Value) -> Vec<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = list("enum").chain([&schema["const"]]).filter_map(Value::as_str).map(String::from);
    own.chain(list("oneOf").chain(list("anyOf")).flat_map(options_of)).collect()
}
