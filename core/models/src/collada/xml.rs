//! Elements, the links between them, and the numbers in them.

use std::collections::HashMap;
use std::str::FromStr;

use roxmltree::{Document, NodeId};

use crate::limits::Budget;
use crate::{CUT_OFF, ModelError, Result, text};

#[derive(Clone, Copy)]
pub struct Element<'a>(roxmltree::Node<'a, 'a>);

/// By tag and id, since exporters give things of different kinds the same id.
pub struct Index<'a>(HashMap<&'a str, HashMap<&'a str, Element<'a>>>);

/// The rows of a `<source>`.
pub struct Table {
    pub values: Vec<f32>,
    pub width: usize,
}

pub fn parse(text: &str) -> Result<Document<'_>> {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
    let trimmed = text.trim_start();
    let skipped = text[..text.len() - trimmed.len()].matches('\n').count();
    Document::parse(trimmed).map_err(|fault| {
        if matches!(fault, UnclosedRootNode | UnexpectedEndOfStream) {
            return ModelError { line: Some(text.lines().count()), cause: CUT_OFF.into() };
        }
        let cause = fault.to_string().replace(&format!(" at {}", fault.pos()), "");
        let cause = format!("the XML is malformed: {cause}");
        ModelError { line: Some(skipped + fault.pos().row as usize), cause }
    })
}

impl<'a> Index<'a> {
    pub fn of(root: Element<'a>) -> Self {
        let mut index = HashMap::<_, HashMap<_, _>>::new();
        for element in root.descendants() {
            if let Some(id) = element.attribute("id") {
                index.entry(element.tag()).or_default().entry(id).or_insert(element);
            }
        }
        Self(index)
    }

    /// The `#` is optional.
    pub fn get(&self, tag: &str, url: &str) -> Option<Element<'a>> {
        let id = url.trim().trim_start_matches('#');
        let by_id = self.0.get(tag)?;
        by_id.get(id).or_else(|| by_id.get(text::path_of_uri(id).as_str())).copied()
    }

    pub fn linked(&self, from: Element, attribute: &str, tag: &str) -> Result<Element<'a>> {
        let url = from.attribute(attribute).unwrap_or_default();
        self.get(tag, url).ok_or_else(|| from.error(format!("there is no <{tag}> \"{url}\"")))
    }

    /// The source of the child `<input>` with that semantic.
    pub fn input(&self, parent: Element, semantic: &str) -> Result<Element<'a>> {
        let missing = || parent.error(format!("<{}> has no {semantic} input", parent.tag()));
        self.linked(parent.inputs(semantic).next().ok_or_else(missing)?, "source", "source")
    }

    pub fn table(&self, source: Element, budget: &Budget) -> Result<Table> {
        budget.spend(source.size())?;
        let accessor = source.required("technique_common")?.required("accessor")?;
        let linked = accessor.attribute("source").and_then(|url| self.get("float_array", url));
        let array = linked.map_or_else(|| source.required("float_array"), Ok)?;
        let mut values: Vec<f32> = array.numbers(budget)?;
        let (offset, stride) = (accessor.whole("offset", 0)?, accessor.whole("stride", 1)?.max(1));
        let rows = accessor.whole("count", values.len() / stride)?;
        if rows.saturating_mul(stride).saturating_add(offset) > values.len() {
            let count = values.len();
            return Err(array
                .error(format!("these {count} numbers are too few for {rows} rows of {stride}")));
        }
        values.truncate(offset + rows * stride);
        values.drain(..offset);
        // Among named columns, one with no name is to be skipped.
        let named: Vec<_> =
            accessor.all("param").map(|it| it.attribute("name").is_some()).collect();
        if named.len() == stride && named.contains(&true) && named.contains(&false) {
            let mut columns = named.iter().cycle();
            values.retain(|_| columns.next() == Some(&true));
            return Ok(Table { values, width: named.iter().filter(|&&kept| kept).count() });
        }
        Ok(Table { values, width: stride })
    }
}

impl Table {
    /// Short rows end as `padding` does.
    pub fn rows<const N: usize>(&self, padding: [f32; N]) -> impl Iterator<Item = [f32; N]> {
        let rows = self.values.chunks_exact(self.width);
        rows.map(move |row| std::array::from_fn(|at| row.get(at).copied().unwrap_or(padding[at])))
    }
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>) -> Self {
        Self(document.root_element())
    }

    pub fn key(self) -> NodeId {
        self.0.id()
    }

    pub fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.0.attribute(name)
    }

    pub fn name(self) -> &'a str {
        let mut names = ["name", "id", "sid"].into_iter().filter_map(|name| self.attribute(name));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.0.text().unwrap_or_default().trim()
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.children().filter(roxmltree::Node::is_element).map(Self)
    }

    /// It starts with this element.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.0.descendants().filter(roxmltree::Node::is_element).map(Self)
    }

    /// How much work a look through all of it is.
    pub fn size(self) -> usize {
        self.0.descendants().len()
    }

    /// The same, for it and its children's attributes alone.
    pub fn own_size(self) -> usize {
        let attributes = self.0.children().chain([self.0]).flat_map(|node| node.attributes());
        self.0.children().count() + attributes.map(|it| 1 + it.value().len() / 64).sum::<usize>()
    }

    pub fn all(self, tag: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub fn inputs(self, semantic: &str) -> impl Iterator<Item = Self> {
        self.all("input").filter(move |input| input.attribute("semantic") == Some(semantic))
    }

    pub fn child(self, tag: &str) -> Option<Self> {
        self.all(tag).next()
    }

    pub fn within(self, tag: &str) -> Option<Self> {
        self.descendants().find(|element| element.tag() == tag)
    }

    pub fn required(self, tag: &str) -> Result<Self> {
        self.child(tag).ok_or_else(|| self.error(format!("<{}> has no <{tag}>", self.tag())))
    }

    pub fn whole(self, attribute: &str, default: usize) -> Result<usize> {
        let Some(text) = self.attribute(attribute) else { return Ok(default) };
        let whole = text.trim().parse::<u32>().map(|whole| whole as usize);
        whole.map_err(|_| {
            self.error(format!("the {attribute} \"{text:.40}\" is not a whole number"))
        })
    }

    pub fn numbers<T: FromStr>(self, budget: &Budget) -> Result<Vec<T>> {
        let mut numbers = Vec::new();
        for node in self.0.children().filter(roxmltree::Node::is_text) {
            let text = node.text().unwrap_or_default();
            budget.spend(text.len() / 2)?;
            for word in text.split_ascii_whitespace() {
                // Old Windows libraries print what is not a number as 1.#QNAN or -1.#IND.
                let retry = |_| word.contains(".#").then(|| "NaN".parse().ok()).flatten().ok_or(());
                let Ok(number) = word.parse().or_else(retry) else {
                    let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
                    let fault =
                        Self(node).error(format!("\"{word:.40}\" is not a valid number here"));
                    let line = fault.line.map(|line| line + before.matches('\n').count());
                    return Err(ModelError { line, ..fault });
                };
                numbers.push(number);
            }
        }
        Ok(numbers)
    }

    /// The first of its numbers, of which it must have that many.
    pub fn floats(self, count: usize, budget: &Budget) -> Result<Vec<f32>> {
        let mut values = self.numbers(budget)?;
        if values.len() < count {
            let (tag, has) = (self.tag(), values.len());
            return Err(
                self.error(format!("<{tag}> has {has} of the {count} numbers that it needs"))
            );
        }
        values.truncate(count);
        Ok(values)
    }

    /// The number in the child with that tag, if there is one.
    pub fn float_in(self, tag: &str, budget: &Budget) -> Result<Option<f32>> {
        self.child(tag).map(|child| Ok(child.floats(1, budget)?[0])).transpose()
    }

    /// The words of a source's array of names.
    pub fn names(self, budget: &Budget) -> Result<Vec<&'a str>> {
        let array = self.children().find(|child| child.tag().ends_with("_array"));
        let text = array.map_or("", Self::text);
        budget.spend(text.len() / 2)?;
        Ok(text.split_ascii_whitespace().collect())
    }

    pub fn error(self, cause: impl Into<String>) -> ModelError {
        let line = self.0.document().text_pos_at(self.0.range().start).row as usize;
        ModelError { line: Some(line), cause: cause.into() }
    }
}
