//! What KML and SVG share.

use quick_xml::Reader;
use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};

use crate::{CUT_OFF, FormatError};

/// Each shape looks through all that is above it, and SVG's reader recurses.
const DEEPEST: usize = 200;

/// Without its prefix.
pub fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return tag.name().0.rsplit(':').next().map(str::to_lowercase);
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub fn parse(text: &str) -> Result<Document<'_>, FormatError> {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
    let (mut reader, mut depth) = (Reader::from_str(text), 0_usize);
    while depth <= DEEPEST {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    if depth > DEEPEST {
        return Err(FormatError::new(format!("its elements are nested over {DEEPEST} deep")));
    }
    // Illustrator writes a DTD.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|fault| match fault {
        UnclosedRootNode | UnexpectedEndOfStream => FormatError::new(CUT_OFF),
        _ => FormatError::new(format!("the XML is malformed: {fault}")),
    })
}

pub fn error_at(node: Node, cause: String) -> FormatError {
    FormatError { line: Some(node.document().text_pos_at(node.range().start).row as usize), cause }
}
