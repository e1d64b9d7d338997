//! Rows of numbers, in which a comma may be a separator or a decimal mark.

/// Remembers the file's decimal mark, since a comma in a file of points may mark thousands.
#[derive(Default)]
pub struct Numbers {
    decimal_mark: Option<char>,
}

impl Numbers {
    pub fn read<const N: usize>(&mut self, text: &str) -> Result<[f32; N], String> {
        let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, ';' | '"');
        let spaced = text.split(is_gap).map(|word| word.trim_end_matches(','));
        let spaced = spaced.filter(|word| !word.is_empty());
        let listed = text.split(',').map(|word| word.trim_matches(is_gap));
        let Some(words) = exactly::<N>(spaced.clone()).or_else(|| {
            exactly(listed.clone()).filter(|words| words.iter().all(|word| !word.contains(is_gap)))
        }) else {
            let (found, advice) = match spaced.count() {
                1 if text.contains(',') => (listed.count(), "; put spaces between the numbers"),
                count => (count, ""),
            };
            let plural = if N == 1 { "" } else { "s" };
            return Err(format!("expected {N} number{plural}, but found {found}{advice}"));
        };
        let mut numbers = [0.0; N];
        for (number, word) in numbers.iter_mut().zip(words) {
            *number = self.number(word)?;
        }
        Ok(numbers)
    }

    fn number(&mut self, word: &str) -> Result<f32, String> {
        let number = word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse());
        let Some(number) = number.ok().filter(|number: &f32| number.is_finite()) else {
            return Err(format!("{} is not a finite number", quoted(word)));
        };
        match word.chars().find(|letter| matches!(letter, '.' | ',')) {
            Some(mark) if *self.decimal_mark.get_or_insert(mark) != mark => Err(format!(
                "{} has a different decimal mark from the numbers before it; use points throughout",
                quoted(word)
            )),
            _ => Ok(number),
        }
    }
}

fn exactly<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>) -> Option<[&'a str; N]> {
    let mut found = [""; N];
    for word in &mut found {
        *word = words.next()?;
    }
    words.next().is_none().then_some(found)
}

/// Short enough for a message.
pub fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(32).collect::<String>())
}
