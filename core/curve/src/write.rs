//! Writes the `.curve` format, changing as little of an existing file as it can.

use crate::parse::{Line, Parsed, parse};
use crate::{Curve, Interpolation, Key, columns, decode_text, text_lines};

impl Curve {
    /// The curve as a file, with the comments and layout of the one it was read from.
    pub fn to_text(&self) -> String {
        self.rewrite(&self.source.0)
    }

    /// The curve as an edit of `previous`: comments and untouched lines stay as they were.
    pub fn rewrite(&self, previous: &[u8]) -> String {
        let previous = decode_text(previous);
        let mut lines: Vec<String> = text_lines(&previous).map(String::from).collect();
        let ending = if previous.contains("\r\n") { "\r\n" } else { "\n" };
        let join =
            |lines: &[String]| lines.iter().flat_map(|line| [line, ending]).collect::<String>();
        // Headers go first, since they change what the key lines mean.
        for pass in [Self::rewrite_headers, Self::rewrite_keys] {
            match parse(&join(&lines)) {
                Ok(parsed) => lines = pass(self, lines, &parsed),
                Err(_) => return self.rewrite(b""),
            }
        }
        let text = join(&lines);
        // A kept line can lose its meaning, as a title does when the last key goes.
        if previous.is_empty() || parse(&text).is_ok_and(|parsed| parsed.curve == *self) {
            text
        } else {
            let comments = text_lines(&previous).map(|line| columns::split_comment(line).1);
            let comments: Vec<String> =
                comments.filter(|c| !c.is_empty()).map(String::from).collect();
            join(&comments) + &self.rewrite(b"").replace('\n', ending)
        }
    }

    fn rewrite_headers(&self, lines: Vec<String>, old: &Parsed) -> Vec<String> {
        let (before, wanted) = (old.curve.header_lines(), self.header_lines());
        let changed = wanted.iter().zip(&before).filter(|(wanted, before)| wanted != before);
        let mut added: Vec<String> = changed.flat_map(|(wanted, _)| wanted.clone()).collect();

        let mut result = Vec::new();
        for (text, line) in lines.into_iter().zip(&old.lines) {
            if *line != Line::Blank {
                result.append(&mut added);
            }
            let outdated =
                matches!(line, Line::Header(own) if wanted[own.topic()] != before[own.topic()]);
            result.extend(if outdated { comment_of(&text) } else { Some(text) });
        }
        result.append(&mut added);
        result
    }

    fn rewrite_keys(&self, lines: Vec<String>, old: &Parsed) -> Vec<String> {
        let mut old_keys: Vec<(usize, Key)> = (old.lines.iter().enumerate())
            .filter_map(|(index, line)| match line {
                Line::Key { key, .. } => Some((index, key.clone())),
                _ => None,
            })
            .collect();
        old_keys.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));

        // Each old line becomes a group of lines, so that indices hold while keys are added.
        let mut groups: Vec<Vec<String>> = lines.iter().map(|line| vec![line.clone()]).collect();
        groups.push(Vec::new());
        let same_shape = old.curve.channels() == self.channels();
        let (mut old_rest, mut new_rest) = (&old_keys[..], self.keys());
        let mut last_line = None;
        loop {
            let (old_run, new_run) = next_shared(old_rest, new_rest, same_shape);
            for offset in 0..old_run.max(new_run) {
                let line = old_rest[..old_run].get(offset).map(|(line, _)| *line);
                let text =
                    new_rest[..new_run].get(offset).map(|k| self.key_text(k, &old.default_kind));
                match (line, text) {
                    (Some(line), Some(text)) => {
                        let comment = comment_of(&lines[line]).map(|c| format!("  {c}"));
                        groups[line][0] = text + &comment.unwrap_or_default();
                        last_line = Some(line);
                    }
                    (Some(line), None) => {
                        groups[line] = comment_of(&lines[line]).into_iter().collect()
                    }
                    (None, text) => match last_line {
                        Some(line) => groups[line].extend(text),
                        None => {
                            let next = old_rest.first().map(|(line, _)| *line);
                            let group = &mut groups[next.unwrap_or(lines.len())];
                            let at = group.len() - usize::from(next.is_some());
                            group.splice(at..at, text);
                        }
                    },
                }
            }
            let Some((line, _)) = old_rest.get(old_run) else { break };
            last_line = Some(*line);
            (old_rest, new_rest) = (&old_rest[old_run + 1..], &new_rest[new_run + 1..]);
        }
        groups.concat()
    }

    fn key_text(&self, key: &Key, default_kind: &Interpolation) -> String {
        let mut columns = vec![format!("{:<6}", key.time)];
        columns.extend(key.values[..self.channels()].iter().map(f64::to_string));
        if key.interpolation != *default_kind {
            columns.push(key.interpolation.word().into());
        }
        if let Some(handles) = key.handles() {
            columns.extend(handles.to_numbers(self.channels()).iter().map(f64::to_string));
            columns.extend(handles.broken.then(|| "broken".to_owned()));
        }
        columns.join("  ")
    }
}

/// How many keys of each sorted list come before the next one that both have.
fn next_shared(old: &[(usize, Key)], new: &[Key], same_shape: bool) -> (usize, usize) {
    let (mut i, mut j) = (0, 0);
    while same_shape && i < old.len() && j < new.len() {
        if old[i].1 == new[j] {
            return (i, j);
        }
        if old[i].1.time <= new[j].time { i += 1 } else { j += 1 }
    }
    (old.len(), new.len())
}

fn comment_of(line: &str) -> Option<String> {
    Some(columns::split_comment(line).1.to_owned()).filter(|comment| !comment.is_empty())
}
