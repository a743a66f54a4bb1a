//! `def`, `lambda` and `class`.

use std::rc::Rc;

use tpulab_syntax::ast::{Argument, ClassDef, Expr, FunctionDef};

use super::{Evaluator, ScopeKind, class_rules::ABSTRACT_MARK};
use crate::{
    Call, Class, Function, Namespace, Res, Value, not_emulated, types, values::Descriptor,
};

impl Evaluator {
    pub(super) async fn function(&self, def: &Rc<FunctionDef>) -> Res<Value> {
        let mut defaults = Vec::with_capacity(def.params.len());
        for param in &def.params {
            defaults.push(self.eval_all(param.default.as_slice()).await?.pop());
        }
        let (def, closure) = (def.clone(), self.scope.clone());
        Ok(Value::Function(Rc::new(Function {
            def,
            attrs: Namespace::default(),
            defaults,
            closure,
        })))
    }

    pub(super) async fn define_function(
        &self,
        decorators: &[Expr],
        def: &Rc<FunctionDef>,
    ) -> Res<()> {
        let evaluated = self.eval_all(decorators).await?;
        let function = self.function(def).await?;
        if let Value::Function(function) = &function
            && self.vm.is_check()
        {
            self.vm.unvisited.define(function);
        }
        self.store(&def.name, self.decorate(function, decorators, evaluated).await?);
        Ok(())
    }

    pub(super) async fn define_class(&self, def: &ClassDef) -> Res<()> {
        let decorators = self.eval_all(&def.decorators).await?;
        let (mut bases, mut keywords, mut is_abstract) = (Vec::new(), Vec::new(), false);
        for base in &def.bases {
            let lacking = || self.vm.or_unknown(Err(not_emulated("metaclasses")), []);
            match base {
                Argument::Positional(base) => bases.push(self.eval(base).await?),
                Argument::Keyword(name, metaclass) if &**name == "metaclass" => match self
                    .eval(metaclass)
                    .await?
                {
                    Value::Class(known) if known.def.is_some() && known.inherits(&types::TYPE) => {
                        is_abstract = known.has(ABSTRACT_MARK);
                    }
                    _ => bases.push(lacking()?),
                },
                Argument::Keyword(name, value) => {
                    keywords.push((name.clone(), self.eval(value).await?))
                }
                _ => bases.push(lacking()?),
            }
        }
        let class = Class::new(&self.vm, def.name.clone(), &bases)?;
        class.qualifier.get_or_init(|| self.scope.qualifier());
        class.attrs.define("__module__".into(), "__main__".into());
        class.attrs.define("__doc__".into(), Value::docstring(&def.body));
        if is_abstract {
            class.attrs.define(ABSTRACT_MARK.into(), Value::None);
        }
        self.within(ScopeKind::Class(class.clone())).block(&def.body).await?;
        if let Some(hook @ Value::Function(_)) = class.attrs.get("__init_subclass__") {
            let method = self.vm.object(&types::CLASS_METHOD, Descriptor::Class(hook));
            class.attrs.set(&self.vm, "__init_subclass__", method);
        }
        if !self.vm.is_check() {
            self.vm.register_class(&class)?;
        }
        let class = Value::Class(class);
        for (name, held) in class.attributes().map(Namespace::entries).unwrap_or_default() {
            if held.as_object().is_some_and(|object| object.class.overrides("__set_name__")) {
                self.vm.special(&held, "__set_name__", [class.clone(), name.into()]).await?;
            }
        }
        if let Value::Class(made) = &class
            && made.ancestors.iter().any(|base| base.find_own("__init_subclass__").is_some())
        {
            let hook = self.vm.attr_after(made, &class, "__init_subclass__").await?;
            self.vm.invoke(&hook, Call { keywords, ..Call::default() }).await?;
        }
        self.store(&def.name, self.decorate(class, &def.decorators, decorators).await?);
        Ok(())
    }

    async fn decorate(
        &self,
        mut value: Value,
        written: &[Expr],
        decorators: Vec<Value>,
    ) -> Res<Value> {
        for (expression, decorator) in written.iter().zip(decorators).rev() {
            self.frame.site.set(expression.span);
            value = self.vm.call(&decorator, [value]).await?;
        }
        Ok(value)
    }
}
