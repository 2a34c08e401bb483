//! Tokens that suit all our text formats well enough to mutate them.

/// Words with their sigils, and each other character by itself. Together they are the whole text.
pub fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = vec![];
    while let Some(first) = text.chars().next() {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
        let length = if is_in_word(first) || "%@^#!$".contains(first) {
            text[1..].find(|letter| !is_in_word(letter)).map_or(text.len(), |end| end + 1)
        } else {
            first.len_utf8()
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}

/// The pieces of a word that are all digits or have none, so that the `16` of `v16f32` is one.
pub fn pieces(word: &str) -> impl Iterator<Item = &str> {
    let runs = word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.filter_map(|run| str::from_utf8(run).ok())
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic())
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// The name of a value, a block, a symbol or an alias.
pub fn is_name(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['%', '@', '^', '#', '!', '$'])
}
