//! A parsed program, indexed so that a span leads to its statement, call or definition.

pub(crate) mod call;
pub(crate) mod effects;
pub(crate) mod lines;

use tpulab_syntax::{
    Span,
    ast::{Expr, ExprKind, FunctionDef, Literal, Module, Stmt, StmtKind},
    walk,
};

use call::Call;

pub(crate) struct Program<'a> {
    pub source: &'a str,
    /// Each statement comes before those inside it.
    pub places: Vec<Place<'a>>,
    /// Each expression comes before those inside it.
    pub expressions: Vec<&'a Expr>,
    comments: &'a [Span],
}

/// A statement, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub statement: &'a Stmt,
    pub block: &'a [Stmt],
    pub index: usize,
    pub function: Option<&'a FunctionDef>,
}

impl<'a> Place<'a> {
    pub fn earlier(&self) -> &'a [Stmt] {
        self.block.get(..self.index).unwrap_or_default()
    }

    pub fn shares_function_with(&self, other: &Place) -> bool {
        self.function.map(|def| def.span) == other.function.map(|def| def.span)
    }
}

impl<'a> Program<'a> {
    pub fn new(source: &'a str, module: &'a Module) -> Self {
        let comments = &module.comments;
        let mut program = Program { source, places: Vec::new(), expressions: Vec::new(), comments };
        program.index(&module.body, None);
        program
    }

    fn index(&mut self, block: &'a [Stmt], function: Option<&'a FunctionDef>) {
        for (index, statement) in block.iter().enumerate() {
            self.places.push(Place { statement, block, index, function });
            for expression in walk::targets(statement).into_iter().chain(walk::operands(statement))
            {
                walk::flatten(expression, &mut self.expressions);
            }
            let function = match &statement.kind {
                StmtKind::Function { def, .. } => Some(&**def),
                _ => function,
            };
            for inner in walk::blocks(statement) {
                self.index(inner, function);
            }
        }
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.text(self.source)
    }

    /// The innermost statement that holds `span`.
    pub fn place(&self, span: Span) -> Option<Place<'a>> {
        self.places.iter().rfind(|place| place.statement.span.contains(span)).copied()
    }

    pub fn within(&self, span: Span) -> Vec<&'a Expr> {
        self.expressions.iter().copied().filter(|inner| span.contains(inner.span)).collect()
    }

    /// The calls inside `span`, outermost first.
    pub fn calls_within(&self, span: Span) -> Vec<Call<'a>> {
        self.within(span).into_iter().filter_map(Call::of).collect()
    }

    pub fn calls(&self) -> Vec<Call<'a>> {
        self.calls_within(Span { start: 0, end: u32::MAX })
    }

    /// The outermost call inside `span` of a function with one of `names`.
    pub fn call_named(&self, span: Span, names: &[&str]) -> Option<Call<'a>> {
        self.calls_within(span).into_iter().find(|call| names.contains(&call.name()))
    }

    /// The last statement before `usage` that binds `name` where `usage` can see it.
    pub fn binding(&self, name: &str, usage: Span) -> Option<Place<'a>> {
        let here = self.place(usage)?;
        let locals = here.function.map(|def| &def.bindings.locals[..]).unwrap_or_default();
        let is_local = locals.iter().any(|local| &**local == name);
        let binds_it = |place: &&Place| {
            let is_visible =
                if is_local { place.shares_function_with(&here) } else { place.function.is_none() };
            is_visible
                && place.statement.span.start < here.statement.span.start
                && effects::bound_by(place.statement).contains(&name)
        };
        self.places.iter().rfind(binds_it).copied()
    }

    /// What a name was last assigned, or what a call of one of the program's functions returns.
    pub fn definition(&self, expression: &Expr) -> Option<&'a Expr> {
        let call = Call::of(expression);
        let name = name_of(call.map_or(expression, |call| call.callee))?;
        match &self.binding(name, expression.span)?.statement.kind {
            StmtKind::Assign { targets, value } if call.is_none() => {
                targets.iter().any(|target| name_of(target) == Some(name)).then_some(value)
            }
            StmtKind::Function { def, .. } if call.is_some() => match &def.body.last()?.kind {
                StmtKind::Return(value) => value.as_ref(),
                _ => None,
            },
            _ => None,
        }
    }

    /// The name under which the program has `module`, such as `tf`.
    pub fn imported_as(&self, module: &str) -> Option<&'a str> {
        self.places.iter().find_map(|place| {
            let StmtKind::Import(aliases) = &place.statement.kind else { return None };
            let import = aliases.iter().find(|import| &*import.name == module)?;
            place.function.is_none().then(|| &**import.alias.as_ref().unwrap_or(&import.name))
        })
    }

    /// How the program spells TensorFlow. A fragment may say `tf` and import nothing.
    pub fn tensorflow(&self) -> Option<&'a str> {
        let says_tf = || self.expressions.iter().any(|used| name_of(used) == Some("tf"));
        self.imported_as("tensorflow").or_else(|| says_tf().then_some("tf"))
    }
}

pub(crate) fn name_of(expression: &Expr) -> Option<&str> {
    if let ExprKind::Name(name) = &expression.kind { Some(name) } else { None }
}

pub(crate) fn string_of(expression: &Expr) -> Option<&str> {
    if let ExprKind::Literal(Literal::Str(text)) = &expression.kind { Some(text) } else { None }
}

/// `c` of `a.b.c`, or a bare name.
pub(crate) fn last_name(expression: &Expr) -> Option<&str> {
    match &expression.kind {
        ExprKind::Name(name) | ExprKind::Attribute { name, .. } => Some(name),
        _ => None,
    }
}

/// `a` of `a.b[c].d()`.
pub(crate) fn root_name(mut expression: &Expr) -> Option<&str> {
    while let ExprKind::Attribute { value, .. }
    | ExprKind::Subscript { value, .. }
    | ExprKind::Call { callee: value, .. } = &expression.kind
    {
        expression = value;
    }
    name_of(expression)
}
