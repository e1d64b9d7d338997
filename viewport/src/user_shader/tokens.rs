//! Just enough of WGSL's syntax to find the names that a file declares and uses.

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// A name, a number, or one other character.
    pub text: &'a str,
    pub start: usize,
    /// How many braces it is inside.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// From 1.
pub fn line_at(source: &str, offset: usize) -> usize {
    source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Leaves out space and comments.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        start += if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            block_comment_length(rest.as_bytes())
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            let length = if is_word(first) {
                rest.find(|letter| !is_word(letter)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            depth = depth.saturating_sub((first == '}').into());
            tokens.push(Token { text: &rest[..length], start, depth });
            depth += usize::from(first == '{');
            length
        };
    }
    tokens
}

/// Such comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut length, mut open) = (2, 1);
    while open > 0 && length < text.len() {
        let change = i32::from(text[length..].starts_with(b"/*"))
            - i32::from(text[length..].starts_with(b"*/"));
        open += change;
        length += if change == 0 { 1 } else { 2 };
    }
    length
}

/// The keyword and the name of each declaration that is outside all braces.
pub fn declarations<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, Token<'a>)> {
    let declared = |(index, keyword): (usize, &Token<'a>)| {
        let declares =
            ["fn", "struct", "const", "alias", "override", "var"].contains(&keyword.text);
        let mut rest = tokens[index + 1..].iter();
        let mut name = rest.next().filter(|_| declares && keyword.depth == 0)?;
        if name.text == "<" {
            // The longest is `<storage, read_write,>`.
            rest.by_ref().take(5).find(|token| token.text == ">")?;
            name = rest.next()?;
        }
        name.text
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
            .then_some((keyword.text, *name))
    };
    tokens.iter().enumerate().filter_map(declared).collect()
}
