//! Refuses a file that would overflow the stack of the compiler, which recurses once for each
//! operator of an expression, each `else`, and each declaration that another uses.

use super::ShaderError;
use super::tokens::{Token, declarations, line_at};

/// Each is at most a quarter of what a release build compiles on a thread of 2 MiB.
const MOST_STEPS: usize = 500;
const MOST_DECLARATIONS: usize = 1000;

/// What is within one pair of brackets: a list of statements or of expressions.
#[derive(Default)]
struct Level {
    /// Of the list's present item: its own steps, the depth of its deepest brackets, and its open `<`.
    steps: usize,
    inner: usize,
    angles: usize,
    /// Of any item so far.
    deepest: usize,
}

pub fn check(source: &str, tokens: &[Token]) -> Result<(), ShaderError> {
    let error =
        |token: &Token, cause| Err(ShaderError { line: Some(line_at(source, token.start)), cause });
    if let Some(token) = too_deep(tokens) {
        let cause = format!(
            "an expression or a chain of `else if` has at most {MOST_STEPS} operators and brackets; \
             split it with `let`, or use `switch`"
        );
        return error(token, cause);
    }
    declarations(tokens).get(MOST_DECLARATIONS).map_or(Ok(()), |(_, name)| {
        error(name, format!("a shader has at most {MOST_DECLARATIONS} declarations"))
    })
}

/// Counts every mark as a step, which is never fewer than the syntax tree has.
fn too_deep<'a>(tokens: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut level)),
            ")" | "]" | "}" => {
                let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner = level.inner.max(closed.deepest);
            }
            "<" => level.angles += 1,
            ">" => level.angles = level.angles.saturating_sub(1),
            _ => {}
        }
        let is_mark = token.text.starts_with(|first: char| "!%&)*+-./<>]^|}~".contains(first));
        level.steps += usize::from(is_mark || token.text == "else");
        level.deepest = level.deepest.max(level.steps + level.inner);
        if level.deepest.max(outer.len()) > MOST_STEPS {
            return Some(token);
        }
        let ends_item = match token.text {
            ";" => true,
            "," => level.angles == 0,
            "}" => tokens.get(index + 1).is_none_or(|next| next.text != "else"),
            _ => false,
        };
        if ends_item {
            level = Level { deepest: level.deepest, ..Level::default() };
        }
    }
    None
}
