//! LLVM IR as tokens, without the bodies of its functions.

/// One token. Text borrows from the module, with quotes removed and escapes left as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// A keyword, a type name or a number.
    Word(&'a str),
    /// `"text"`.
    Quoted(&'a str),
    /// A name after `@`, `%`, `!`, `#` or `$`; empty where the sigil stands alone, as in `!{`.
    Named(char, &'a str),
    Punct(char),
}

/// Splits a module into its top-level entities: one list of tokens for each definition.
pub(crate) fn entities(text: &str) -> Vec<Vec<Token<'_>>> {
    let mut entities: Vec<Vec<Token<'_>>> = Vec::new();
    let mut lexer = Lexer { rest: text, at_line_start: true };
    let (mut depth, mut is_complete) = (0_usize, true);
    while let Some((token, starts_line)) = lexer.next() {
        if is_complete || depth == 0 && starts_line && starts_entity(token, lexer.rest) {
            entities.push(Vec::new());
        }
        let Some(entity) = entities.last_mut() else { break };
        match token {
            Token::Punct('{') if depth == 0 && is_signature(entity) => {
                if !lexer.skip_body() {
                    entity.push(token);
                }
                is_complete = true;
                continue;
            }
            Token::Punct('(' | '[' | '{') => depth += 1,
            Token::Punct(')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        entity.push(token);
        is_complete = match entity.as_slice() {
            [Token::Word("attributes"), .., Token::Punct('}')] => true,
            [Token::Word("target" | "source_filename" | "module"), .., Token::Quoted(_)] => true,
            [Token::Named('!', _), .., Token::Punct('}' | ')')] => depth == 0,
            _ => false,
        };
    }
    entities
}

/// The words that start an entity.
#[rustfmt::skip]
pub(super) const KEYWORDS: [&str; 8] = [
    "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder",
    "uselistorder_bb",
];

fn starts_entity(token: Token<'_>, rest: &str) -> bool {
    match token {
        Token::Word(word) => KEYWORDS.contains(&word),
        Token::Named(..) => rest.trim_start().starts_with('='),
        _ => false,
    }
}

/// Whether a brace after these tokens opens a body, and not a returned struct or metadata.
fn is_signature(tokens: &[Token<'_>]) -> bool {
    tokens.first() == Some(&Token::Word("define"))
        && tokens.last() != Some(&Token::Named('!', ""))
        && tokens.iter().any(|token| matches!(token, Token::Named('@', _)))
}

struct Lexer<'a> {
    rest: &'a str,
    at_line_start: bool,
}

impl<'a> Lexer<'a> {
    /// The next token, and whether it is the first of its line.
    fn next(&mut self) -> Option<(Token<'a>, bool)> {
        loop {
            let first = self.rest.chars().next()?;
            if first == ';' {
                self.take_while(|c| c != '\n');
            } else if first.is_whitespace() {
                self.at_line_start |= self.take_while(char::is_whitespace).contains('\n');
            } else {
                return Some((self.token(first), std::mem::take(&mut self.at_line_start)));
            }
        }
    }

    fn token(&mut self, first: char) -> Token<'a> {
        if first == '"' {
            return Token::Quoted(self.quoted());
        }
        if is_word_char(first) && first != '$' {
            return Token::Word(self.take_while(is_word_char));
        }
        self.rest = &self.rest[first.len_utf8()..];
        match first {
            '@' | '%' | '$' if self.rest.starts_with('"') => Token::Named(first, self.quoted()),
            '@' | '%' | '$' | '!' | '#' => Token::Named(first, self.take_while(is_word_char)),
            _ => Token::Punct(first),
        }
    }

    fn quoted(&mut self) -> &'a str {
        let (text, rest) = self.rest[1..].split_once('"').unwrap_or((&self.rest[1..], ""));
        self.rest = rest;
        text
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips to just after the brace that closes the one just read, if there is one.
    fn skip_body(&mut self) -> bool {
        let mut depth = 1_usize;
        while depth > 0 {
            self.take_while(|c| !matches!(c, '{' | '}' | '"' | ';'));
            match self.next() {
                Some((Token::Punct('{'), _)) => depth += 1,
                Some((Token::Punct('}'), _)) => depth -= 1,
                Some(_) => {}
                None => return false,
            }
        }
        self.at_line_start = true;
        true
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | '+' | '$')
}

/// The bytes that a quoted name or a `c"..."` string stands for.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        let code = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = match code {
            Some(_) => &escaped[2..],
            None => escaped.strip_prefix('\\').unwrap_or(escaped),
        };
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes
}

/// A position in the tokens of one entity.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t, 'a>(pub &'t [Token<'a>]);

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn peek(&self) -> Option<Token<'a>> {
        self.0.first().copied()
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, token: Token<'_>) -> bool {
        let found = self.peek() == Some(token);
        if found {
            self.next();
        }
        found
    }

    pub fn expect(&mut self, punct: char) -> Option<()> {
        self.eat(Token::Punct(punct)).then_some(())
    }

    pub fn number(&mut self) -> Option<u64> {
        match self.next()? {
            Token::Word(word) => word.parse().ok(),
            _ => None,
        }
    }

    /// The number in an `addrspace(N)`, if one comes next.
    pub fn address_space(&mut self) -> Option<u32> {
        self.eat(Token::Word("addrspace")).then_some(())?;
        self.expect('(')?;
        let space = self.number()?;
        self.expect(')')?;
        space.try_into().ok()
    }

    /// Takes the tokens up to the next comma or closing bracket that is not nested.
    pub fn item(&mut self) -> Cursor<'t, 'a> {
        let mut depth = 0_usize;
        let length = self.0.iter().position(|token| {
            match token {
                Token::Punct(')' | ']' | '}' | '>' | ',') if depth == 0 => return true,
                Token::Punct('(' | '[' | '{' | '<') => depth += 1,
                Token::Punct(')' | ']' | '}' | '>') => depth -= 1,
                _ => {}
            }
            false
        });
        let (item, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = rest;
        Cursor(item)
    }

    /// The comma-separated items after an opening bracket, up to and including the closing one.
    pub fn items(&mut self) -> Vec<Cursor<'t, 'a>> {
        let mut items = Vec::new();
        loop {
            items.extend(Some(self.item()).filter(|item| !item.0.is_empty()));
            if self.next() != Some(Token::Punct(',')) {
                return items;
            }
        }
    }

    /// The cursor just after the first `token`.
    pub fn after(self, token: Token<'_>) -> Option<Self> {
        let at = self.0.iter().position(|&other| other == token)?;
        Some(Cursor(&self.0[at + 1..]))
    }
}
