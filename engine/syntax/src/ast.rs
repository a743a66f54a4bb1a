//! The typed tree. Its depth is capped when it is built, so code may recurse over it.

use std::rc::Rc;

use num_bigint::BigInt;

use crate::Span;

pub type Name = Rc<str>;
pub type Block = Vec<Stmt>;

#[derive(Debug, Default)]
pub struct Module {
    pub body: Block,
    /// In source order.
    pub errors: Vec<SyntaxError>,
    /// Each span starts at the `#`.
    pub comments: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Syntax,
    Indentation,
    /// Python may accept the text, but it nests deeper than tpulab follows.
    TooDeep,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// `a = b = value`.
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    AugAssign {
        target: Expr,
        op: BinaryOp,
        value: Expr,
    },
    AnnAssign {
        target: Expr,
        annotation: Expr,
        value: Option<Expr>,
    },
    Delete(Vec<Expr>),
    Pass,
    Break,
    Continue,
    Return(Option<Expr>),
    Raise {
        exception: Option<Expr>,
        cause: Option<Expr>,
    },
    Assert {
        test: Expr,
        message: Option<Expr>,
    },
    Import(Vec<Alias>),
    /// `module` keeps the leading dots of a relative import. No names means `*`.
    ImportFrom {
        module: Name,
        names: Vec<Alias>,
    },
    /// An `elif` is an `If` alone in `orelse`.
    If {
        test: Expr,
        body: Block,
        orelse: Block,
    },
    While {
        test: Expr,
        body: Block,
        orelse: Block,
    },
    For {
        target: Expr,
        iterable: Expr,
        body: Block,
        orelse: Block,
    },
    Try(Try),
    /// `binds` is every name that it may bind.
    Match {
        subject: Expr,
        cases: Vec<Case>,
        binds: Vec<Name>,
    },
    With {
        items: Vec<WithItem>,
        body: Block,
    },
    Function {
        decorators: Vec<Expr>,
        def: Rc<FunctionDef>,
    },
    Class(ClassDef),
    /// A notebook line: `%magic`, `!shell`, `x = !shell`, or `%%magic`. `text` keeps the sigil.
    Magic {
        text: Rc<str>,
        target: Option<Name>,
    },
    /// Valid Python that the evaluator lacks (`async`, `except*`), with the names it may bind.
    Unsupported {
        what: &'static str,
        binds: Vec<Name>,
    },
    /// Text that did not parse, with the names it may bind.
    Invalid {
        binds: Vec<Name>,
    },
}

#[derive(Debug)]
pub struct Alias {
    /// Dotted in an `import`.
    pub name: Name,
    pub alias: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Try {
    pub body: Block,
    pub handlers: Vec<Handler>,
    pub orelse: Block,
    pub finally: Block,
}

#[derive(Debug)]
pub struct Handler {
    pub class: Option<Expr>,
    pub name: Option<Name>,
    pub body: Block,
    /// The `except …:` line.
    pub span: Span,
}

impl Handler {
    /// The first statement of its body that assigns or returns `None`.
    pub fn statement_with_none(&self) -> Option<Span> {
        let is_none = |value: &Expr| matches!(value.kind, ExprKind::Literal(Literal::None));
        let gives_none = |statement: &&Stmt| match &statement.kind {
            StmtKind::Return(None) => true,
            StmtKind::Assign { value, .. } | StmtKind::Return(Some(value)) => match &value.kind {
                ExprKind::Tuple(items) => items.iter().any(is_none),
                _ => is_none(value),
            },
            _ => false,
        };
        self.body.iter().find(gives_none).map(|statement| statement.span)
    }
}

#[derive(Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Block,
}

/// In place of a name, `None` is `_`.
#[derive(Debug)]
pub enum Pattern {
    Capture(Option<Name>),
    /// `*name`.
    Rest(Option<Name>),
    /// A literal or a dotted name.
    Value(Expr),
    Either(Vec<Pattern>),
    /// `pattern as name`.
    Both(Box<[Pattern; 2]>),
    Sequence(Vec<Pattern>),
    Mapping {
        entries: Vec<(Expr, Pattern)>,
        rest: Option<Name>,
    },
    /// A positional field has no name.
    Class {
        class: Expr,
        fields: Vec<(Option<Name>, Pattern)>,
    },
}

#[derive(Debug)]
pub struct WithItem {
    pub context: Expr,
    pub target: Option<Expr>,
}

/// A `def` or a `lambda`; the body of the latter is one `Return`.
#[derive(Debug)]
pub struct FunctionDef {
    pub name: Name,
    pub params: Vec<Param>,
    pub body: Block,
    pub bindings: Bindings,
    pub is_generator: bool,
    pub span: Span,
}

/// Where the names that a body assigns live. `global` and `nonlocal` statements become `Pass`.
#[derive(Debug, Default)]
pub struct Bindings {
    /// Parameters too.
    pub locals: Vec<Name>,
    pub globals: Vec<Name>,
    pub nonlocals: Vec<Name>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    pub kind: ParamKind,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    PositionalOnly,
    Ordinary,
    /// `*args`.
    ExtraPositional,
    KeywordOnly,
    /// `**kwargs`.
    ExtraKeywords,
}

#[derive(Debug)]
pub struct ClassDef {
    pub name: Name,
    pub decorators: Vec<Expr>,
    pub bases: Vec<Argument>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(Name),
    FString(Vec<FStringPart>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// No key means `**value`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Comprehension(Rc<Comprehension>),
    /// `*value`, in a display or an assignment target.
    Starred(Box<Expr>),
    Attribute {
        value: Box<Expr>,
        name: Name,
    },
    /// Several indices are one `Tuple`.
    Subscript {
        value: Box<Expr>,
        index: Box<Expr>,
    },
    Slice {
        start: Option<Box<Expr>>,
        stop: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Logical {
        op: LogicalOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Compare {
        first: Box<Expr>,
        rest: Vec<(CompareOp, Expr)>,
    },
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Lambda(Rc<FunctionDef>),
    /// `name := value`.
    Named {
        name: Name,
        value: Box<Expr>,
    },
    Yield(Option<Box<Expr>>),
    YieldFrom(Box<Expr>),
    /// `2j`.
    Imaginary(f64),
    /// Valid Python that the evaluator lacks (`await`).
    Unsupported(&'static str),
    /// Text that did not parse.
    Invalid,
}

#[derive(Debug, PartialEq)]
pub enum Literal {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    BigInt(Rc<BigInt>),
    Float(f64),
    Str(Rc<str>),
    Bytes(Rc<[u8]>),
}

#[derive(Debug)]
pub enum FStringPart {
    Text(Rc<str>),
    /// `conversion` is the letter after `!`. `{x=}` becomes a `Text` and a `Field`.
    Field {
        value: Expr,
        conversion: Option<char>,
        spec: Vec<FStringPart>,
    },
}

#[derive(Debug)]
pub enum Argument {
    Positional(Expr),
    Keyword(Name, Expr),
    /// `*value`.
    Unpack(Expr),
    /// `**value`.
    UnpackKeywords(Expr),
}

#[derive(Debug)]
pub struct Comprehension {
    pub kind: ComprehensionKind,
    /// For a dict, a `Tuple` of key and value.
    pub element: Expr,
    /// Never empty.
    pub clauses: Vec<ForClause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComprehensionKind {
    List,
    Set,
    Dict,
    Generator,
}

#[derive(Debug)]
pub struct ForClause {
    pub target: Expr,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negative,
    Positive,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    MatMul,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Is,
    IsNot,
    In,
    NotIn,
}
