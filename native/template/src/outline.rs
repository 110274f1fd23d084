//! What one template's source reads and names, found without rendering it.

use minijinja::machinery::ast::{BinOpKind, Call, CallArg, Expr, Macro, Stmt};

/// What becomes of a render when a name is not defined. Ordered from the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// The template asks whether there is one, or may define it itself.
    Optional,
    /// It fails if it comes that way.
    InBranch,
    Always,
}

/// A word of the source, and its line.
pub(crate) struct Use<'a> {
    pub name: &'a str,
    pub line: u16,
    pub need: Need,
}

/// A tag that brings in another template: the first of `paths` that exists.
pub(crate) struct Inclusion {
    pub paths: Vec<String>,
    pub line: u16,
    pub need: Need,
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// The names that it may look up among the node's values.
    pub reads: Vec<Use<'a>>,
    pub filters: Vec<Use<'a>>,
    pub tests: Vec<Use<'a>>,
    /// Those whose paths are constants.
    pub inclusions: Vec<Inclusion>,
    /// Every name that it gives a value, anywhere.
    pub assigned: Vec<&'a str>,
    /// Those that are sure to have one at the place that is being read.
    in_scope: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    /// `need` is that of the template itself.
    pub(crate) fn of(template: &Stmt<'a>, need: Need) -> Self {
        let mut outline = Self::default();
        outline.statement(template, need);
        outline
    }

    fn statement(&mut self, statement: &Stmt<'a>, need: Need) {
        let perhaps = need.min(Need::InBranch);
        match statement {
            Stmt::Template(it) => self.scope([], &it.children, need),
            Stmt::EmitExpr(it) => self.expression(&it.expr, need),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
            Stmt::ForLoop(it) => {
                self.expression(&it.iter, need);
                let outer = self.in_scope.len();
                self.assign(&it.target);
                self.expressions(&it.filter_expr, perhaps);
                self.scope(["loop"], &it.body, perhaps);
                self.in_scope.truncate(outer);
                self.scope([], &it.else_body, perhaps);
            }
            Stmt::IfCond(it) => {
                self.expression(&it.expr, need);
                self.scope([], &it.true_body, perhaps);
                self.scope([], &it.false_body, perhaps);
            }
            Stmt::WithBlock(it) => {
                let outer = self.in_scope.len();
                for (target, value) in &it.assignments {
                    self.handed_on(value, need);
                    self.assign(target);
                }
                self.scope([], &it.body, need);
                self.in_scope.truncate(outer);
            }
            Stmt::Set(it) => {
                self.handed_on(&it.expr, need);
                self.assign(&it.target);
            }
            Stmt::SetBlock(it) => {
                self.scope([], &it.body, need);
                self.expressions(&it.filter, need);
                self.assign(&it.target);
            }
            Stmt::AutoEscape(it) => {
                self.expression(&it.enabled, need);
                self.scope([], &it.body, need);
            }
            Stmt::FilterBlock(it) => {
                self.scope([], &it.body, need);
                self.expression(&it.filter, need);
            }
            // Another template may replace it.
            Stmt::Block(it) => self.scope(["super"], &it.body, perhaps),
            Stmt::Extends(it) => self.include(&it.name, need, need),
            Stmt::Include(it) => {
                self.include(&it.name, need, if it.ignore_missing { Need::Optional } else { need });
            }
            Stmt::Import(it) => {
                self.include(&it.expr, need, need);
                self.assign(&it.name);
            }
            Stmt::FromImport(it) => {
                self.include(&it.expr, need, need);
                it.names
                    .iter()
                    .for_each(|(name, alias)| self.assign(alias.as_ref().unwrap_or(name)));
            }
            Stmt::Macro(it) => {
                self.bind(it.name);
                self.definition(it, perhaps);
            }
            Stmt::CallBlock(it) => {
                self.call(&it.call, need);
                self.definition(&it.macro_decl, perhaps);
            }
            Stmt::Do(it) => self.call(&it.call, need),
        }
    }

    fn expression(&mut self, expression: &Expr<'a>, need: Need) {
        let (line, perhaps) = (expression.span().start_line, need.min(Need::InBranch));
        match expression {
            Expr::Var(it) if self.in_scope.contains(&it.id) => {}
            Expr::Var(it) => self.reads.push(Use { name: it.id, line, need }),
            Expr::Const(_) => {}
            Expr::Slice(it) => {
                self.expression(&it.expr, need);
                self.expressions([&it.start, &it.stop, &it.step].into_iter().flatten(), need);
            }
            Expr::UnaryOp(it) => self.expression(&it.expr, need),
            Expr::BinOp(it) => {
                let short_circuits = matches!(it.op, BinOpKind::ScAnd | BinOpKind::ScOr);
                self.expression(&it.left, need);
                self.expression(&it.right, if short_circuits { perhaps } else { need });
            }
            Expr::Compare(it) => {
                self.expression(&it.expr, need);
                self.expressions(it.ops.iter().map(|other| &other.expr), perhaps);
            }
            Expr::IfExpr(it) => {
                self.expression(&it.test_expr, need);
                self.expressions([&it.true_expr].into_iter().chain(&it.false_expr), perhaps);
            }
            Expr::Filter(it) => {
                self.filters.push(Use { name: it.name, line, need });
                let gives_default = matches!(it.name, "default" | "d");
                self.expressions(&it.expr, if gives_default { Need::Optional } else { need });
                self.arguments(&it.args, need);
            }
            Expr::Test(it) => {
                self.tests.push(Use { name: it.name, line, need });
                self.expression(&it.expr, Need::Optional);
                self.arguments(&it.args, need);
            }
            Expr::GetAttr(it) => self.expression(&it.expr, need),
            Expr::GetItem(it) => self.expressions([&it.expr, &it.subscript_expr], need),
            Expr::Call(it) => self.call(it, need),
            Expr::List(it) => it.items.iter().for_each(|item| self.handed_on(item, need)),
            Expr::Map(it) => {
                it.keys.iter().chain(&it.values).for_each(|item| self.handed_on(item, need));
            }
        }
    }

    fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr<'a>>, need: Need)
    where
        'a: 'e,
    {
        all.into_iter().for_each(|expression| self.expression(expression, need));
    }

    /// A bare name that is only handed on fails where it is used, if anywhere.
    fn handed_on(&mut self, value: &Expr<'a>, need: Need) {
        let is_bare = matches!(value, Expr::Var(_));
        self.expression(value, if is_bare { need.min(Need::InBranch) } else { need });
    }

    fn call(&mut self, call: &Call<'a>, need: Need) {
        self.expression(&call.expr, need);
        self.arguments(&call.args, need);
    }

    fn arguments(&mut self, arguments: &[CallArg<'a>], need: Need) {
        for argument in arguments {
            let (CallArg::Pos(value)
            | CallArg::Kwarg(_, value)
            | CallArg::PosSplat(value)
            | CallArg::KwargSplat(value)) = argument;
            self.handed_on(value, need);
        }
    }

    fn definition(&mut self, definition: &Macro<'a>, need: Need) {
        let outer = self.in_scope.len();
        self.expressions(&definition.defaults, need);
        definition.args.iter().for_each(|argument| self.assign(argument));
        self.scope(["caller"], &definition.body, need);
        self.in_scope.truncate(outer);
    }

    /// Reads `body`, whose assignments cannot be counted on after it.
    fn scope<const N: usize>(&mut self, given: [&'a str; N], body: &[Stmt<'a>], need: Need) {
        let outer = self.in_scope.len();
        for name in given {
            self.bind(name);
        }
        for statement in body {
            self.statement(statement, need);
        }
        self.in_scope.truncate(outer);
    }

    fn assign(&mut self, target: &Expr<'a>) {
        match target {
            Expr::Var(it) => self.bind(it.id),
            Expr::List(it) => it.items.iter().for_each(|item| self.assign(item)),
            member => self.expression(member, Need::InBranch),
        }
    }

    fn bind(&mut self, name: &'a str) {
        self.in_scope.push(name);
        self.assigned.push(name);
    }

    fn include(&mut self, path: &Expr<'a>, need_of_path: Need, need: Need) {
        self.expression(path, need_of_path);
        let Some(constant) = path.as_const() else { return };
        let paths = match constant.as_str() {
            Some(only) => vec![only.to_owned()],
            None => constant.try_iter().into_iter().flatten().map(|it| it.to_string()).collect(),
        };
        self.inclusions.push(Inclusion { paths, line: path.span().start_line, need });
    }
}
