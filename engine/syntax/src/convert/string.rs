//! String literals, their implicit concatenation, and f-strings.

use super::{
    Converter, children,
    escape::{Flavour, Undecodable},
    parts,
};
use crate::{
    Span,
    ast::{ExprKind, FStringPart, Literal, SyntaxError},
    error::Parsed,
    tree::Node,
};

#[derive(Default)]
struct Pieces {
    parts: Vec<FStringPart>,
    /// Not yet in `parts`.
    text: String,
    unsupported: Option<&'static str>,
}

impl Pieces {
    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(FStringPart::Text(std::mem::take(&mut self.text).into()));
        }
    }

    fn into_parts(mut self) -> Vec<FStringPart> {
        self.flush();
        self.parts
    }
}

impl Converter<'_> {
    pub(super) fn string(&mut self, node: Node) -> Parsed<ExprKind> {
        let literals = if node.kind() == "string" { vec![node] } else { parts(node) };
        let mut pieces = Pieces::default();
        let (mut is_bytes, mut is_formatted) = (None, false);
        for literal in literals {
            let inside = parts(literal);
            let [opening, inside @ .., closing] = &inside[..] else {
                return Err(self.invalid(literal));
            };
            let flavour = Flavour::of(self.text(*opening).trim_end_matches(['"', '\'']))
                .ok_or_else(|| self.error(*opening, "invalid string prefix"))?;
            if *is_bytes.get_or_insert(flavour.is_bytes) != flavour.is_bytes {
                return Err(self.error(node, "cannot mix bytes and nonbytes literals"));
            }
            is_formatted |= flavour.is_formatted;
            let span = Span { start: self.span(*opening).end, end: self.span(*closing).start };
            self.pieces(span, inside, flavour, &mut pieces)?;
        }
        Ok(match pieces.unsupported {
            Some(what) => ExprKind::Unsupported(what),
            None if is_formatted => ExprKind::FString(pieces.into_parts()),
            None if is_bytes == Some(true) => ExprKind::Literal(Literal::Bytes(
                pieces.text.chars().map(|byte| byte as u8).collect(),
            )),
            None => ExprKind::Literal(Literal::Str(pieces.text.into())),
        })
    }

    /// Adds the text at `span`, whose fields are among `nodes`.
    fn pieces(
        &mut self,
        span: Span,
        nodes: &[Node],
        flavour: Flavour,
        pieces: &mut Pieces,
    ) -> Parsed<()> {
        let mut start = span.start;
        for &node in nodes {
            if matches!(node.kind(), "interpolation" | "format_expression") {
                self.decode(Span { start, end: self.span(node).start }, flavour, pieces)?;
                self.replacement_field(node, flavour, pieces)?;
                start = self.span(node).end;
            }
        }
        self.decode(Span { start, ..span }, flavour, pieces)
    }

    fn decode(&self, span: Span, flavour: Flavour, pieces: &mut Pieces) -> Parsed<()> {
        match flavour.decode(span.text(self.source), &mut pieces.text) {
            Ok(()) => {}
            Err(Undecodable::Unsupported(what)) => pieces.unsupported = Some(what),
            Err(Undecodable::Invalid(message)) => return Err(SyntaxError::at(span, message)),
        }
        Ok(())
    }

    fn replacement_field(
        &mut self,
        node: Node,
        flavour: Flavour,
        pieces: &mut Pieces,
    ) -> Parsed<()> {
        let value = self.expression(self.field(node, "expression")?)?;
        let mut conversion = None;
        if let Some(mark) = node.child_by_field_name("type_conversion") {
            let letter = self.text(mark).chars().last().filter(|letter| "sra".contains(*letter));
            let complaint = "f-string: invalid conversion character: expected 's', 'r', or 'a'";
            conversion = Some(letter.ok_or_else(|| self.error(mark, complaint))?);
        }
        let mut spec = Pieces::default();
        let specifier = node.child_by_field_name("format_specifier");
        if let Some(specifier) = specifier {
            let span = self.span(specifier);
            self.pieces(
                Span { start: span.start + 1, ..span },
                &parts(specifier),
                flavour,
                &mut spec,
            )?;
        }
        if let Some(&after) = children(node).iter().skip_while(|child| child.kind() != "=").nth(1) {
            let shown = Span { start: self.span(node).start + 1, end: self.span(after).start };
            pieces.text.push_str(shown.text(self.source));
            conversion = conversion.or(specifier.is_none().then_some('r'));
        }
        pieces.flush();
        pieces.unsupported = pieces.unsupported.or(spec.unsupported);
        pieces.parts.push(FStringPart::Field { value, conversion, spec: spec.into_parts() });
        Ok(())
    }
}
