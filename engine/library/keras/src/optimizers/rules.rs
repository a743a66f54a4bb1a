//! How each optimizer turns a gradient into a change of its weight.

use tpulab_python::Value;
use tpulab_tensor::Variable;
use tpulab_tensorflow::{Out, Tf};

use super::slots::Slots;
use crate::{
    formula::{Term, term},
    settings::own,
};

pub(super) struct Rule {
    pub(super) class: &'static str,
    /// The slots of each weight, with the setting that asks for each, unless it is always there.
    pub(super) slots: &'static [(&'static str, &'static str)],
    /// A scalar slot that all weights share. It starts at 1.
    pub(super) shared: Option<&'static str>,
    /// The scalars that are the same for all weights in one step.
    pub(super) factors: for<'a> fn(&Step<'a>) -> Out<Factors<'a>>,
    /// What to take away from the weight.
    change: for<'a> fn(&Update<'a, '_>) -> Out<Term<'a>>,
}

type Factors<'a> = Vec<Term<'a>>;

const PLAIN: Rule = Rule {
    class: "SGD",
    slots: &[("momentum", "momentum")],
    shared: None,
    factors: |step| Ok(vec![step.rate.clone()]),
    change: sgd,
};
const ADAM: Rule = Rule {
    class: "Adam",
    slots: &[("momentum", ""), ("velocity", ""), ("velocity_hat", "amsgrad")],
    shared: None,
    factors: |step| {
        Ok(vec![&step.rate * step.unbiased("beta_2")?.sqrt() / step.unbiased("beta_1")?])
    },
    change: adam,
};

static RULES: [Rule; 10] = [
    PLAIN,
    ADAM,
    Rule { class: "AdamW", ..ADAM },
    Rule {
        class: "RMSprop",
        slots: &[("velocity", ""), ("momentum", "momentum"), ("average_gradient", "centered")],
        change: rms_prop,
        ..PLAIN
    },
    Rule { class: "Adagrad", slots: &[("accumulator", "")], change: adagrad, ..PLAIN },
    Rule {
        class: "Adadelta",
        slots: &[("accumulated_grad", ""), ("accumulated_delta_var", "")],
        change: adadelta,
        ..PLAIN
    },
    Rule {
        class: "Adamax",
        slots: &[("momentum", ""), ("norm", "")],
        shared: None,
        factors: |step| Ok(vec![&step.rate / step.unbiased("beta_1")?]),
        change: adamax,
    },
    Rule {
        class: "Nadam",
        slots: &[("momentum", ""), ("velocity", "")],
        shared: Some("u_product"),
        factors: nadam_factors,
        change: nadam,
    },
    Rule { class: "Lion", slots: &[("momentum", "")], change: lion, ..PLAIN },
    Rule { class: "Ftrl", slots: &[("accumulator", ""), ("linear", "")], change: ftrl, ..PLAIN },
];

pub(super) fn of(class: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.class == class)
}

pub(super) struct Step<'a> {
    pub(super) tf: &'a Tf,
    pub(super) optimizer: &'a Value,
    pub(super) is_legacy: bool,
    pub(super) slots: &'a Slots,
    pub(super) rate: Term<'a>,
    /// Counted from 1.
    pub(super) count: Term<'a>,
    /// If there is one, nothing changes unless it holds.
    pub(super) condition: Option<Term<'a>>,
}

impl<'a> Step<'a> {
    pub(super) fn setting(&self, name: &str) -> Out<f64> {
        Ok(own(self.optimizer, name).to()?)
    }

    pub(super) fn read(&self, variable: &Variable) -> Term<'a> {
        self.rate.then(&|rt, _| rt.read(variable))
    }

    pub(super) fn assign(&self, variable: &Variable, value: &Term) -> Out<()> {
        let value = match &self.condition {
            Some(condition) => condition.select(value, self.read(variable)).get()?,
            None => value.get()?,
        };
        Ok(self.tf.assign(variable, &value)?)
    }

    /// In a graph, Keras 2's Nadam multiplies its product once for each weight, not once a step,
    /// except in the step whose number its Python counter stood at when the update was traced.
    pub(super) fn has_factors_by_weight(&self) -> bool {
        !self.tf.has_keras3() && self.tf.is_tracing() && self.slots.get(None, "u_product").is_ok()
    }

    /// How much of a moving average with this decay is not its starting zero.
    fn unbiased(&self, decay: &str) -> Out<Term<'a>> {
        Ok(1.0 - self.count.number(self.setting(decay)?).pow(&self.count))
    }

    pub(super) fn update(
        &self,
        rule: &Rule,
        weight: &Variable,
        gradient: Term<'a>,
        factors: &[Term<'a>],
    ) -> Out<()> {
        let like = |scalar: &Term<'a>| match weight.dtype() {
            Some(dtype) if scalar.get().is_ok_and(|scalar| scalar.dtype() != Some(dtype)) => {
                scalar.cast(dtype)
            }
            _ => scalar.clone(),
        };
        let update = Update {
            step: self,
            weight,
            gradient: like(&gradient),
            factors: factors.iter().map(like).collect(),
        };
        let change = (rule.change)(&update)?;
        self.assign(weight, &(self.read(weight) - change))
    }
}

/// One weight's share of a step.
struct Update<'a, 's> {
    step: &'s Step<'a>,
    weight: &'s Variable,
    gradient: Term<'a>,
    factors: Factors<'a>,
}

impl<'a> Update<'a, '_> {
    fn setting(&self, name: &str) -> Out<f64> {
        self.step.setting(name)
    }

    /// Keras 3 applies `op` to an embedding's gradient before it sums the rows of repeated ids.
    fn of_each_row(&self, op: fn(&Term<'a>) -> Term<'a>) -> Out<Term<'a>> {
        let (tf, gradient) = (self.step.tf, self.gradient.get()?);
        let slices = tf.slices_of(&gradient).filter(|_| tf.has_keras3() && !tf.scope().is_tpu());
        let Some([indices, rows]) = slices else { return Ok(op(&self.gradient)) };
        let zeros = tf.zeros_like(&tf.read(self.weight)?)?;
        Ok(op(&term(tf, &rows)).then(&|rt, rows| rt.scatter_add(&zeros, &indices, rows, 0)))
    }

    fn rate(&self) -> &Term<'a> {
        &self.factors[0]
    }

    fn slot(&self, name: &'static str) -> Out<Term<'a>> {
        Ok(term(self.step.tf, &self.step.tf.read(&self.step.slots.get(Some(self.weight), name)?)?))
    }

    /// Gives the slot this value, and passes it on.
    fn keep(&self, name: &'static str, value: Term<'a>) -> Out<Term<'a>> {
        self.step.assign(&self.step.slots.get(Some(self.weight), name)?, &value).map(|()| value)
    }

    fn average(&self, name: &'static str, decay: &str, value: &Term<'a>) -> Out<Term<'a>> {
        let decay = self.setting(decay)?;
        self.keep(name, self.slot(name)? * decay + value * (1.0 - decay))
    }

    /// The legacy optimizers add `epsilon` after the root, and the newer ones before.
    fn root(&self, squares: Term<'a>, is_legacy: bool) -> Out<Term<'a>> {
        let epsilon = self.setting("epsilon")?;
        Ok(if is_legacy { squares.sqrt() + epsilon } else { (squares + epsilon).sqrt() })
    }
}

fn sgd<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let (change, momentum) = (&update.gradient * update.rate(), update.setting("momentum")?);
    if momentum == 0.0 {
        return Ok(change);
    }
    let velocity = update.keep("momentum", update.slot("momentum")? * momentum - &change)?;
    Ok(if update.setting("nesterov")? == 0.0 { -velocity } else { change - velocity * momentum })
}

fn adam<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let mean = update.average("momentum", "beta_1", &update.gradient)?;
    let mut squares = update.average("velocity", "beta_2", &update.of_each_row(Term::square)?)?;
    if update.setting("amsgrad")? != 0.0 {
        squares = update.keep("velocity_hat", update.slot("velocity_hat")?.maximum(squares))?;
    }
    Ok(mean * update.rate() / update.root(squares, true)?)
}

fn rms_prop<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let mut spread = update.average("velocity", "rho", &update.of_each_row(Term::square)?)?;
    if update.setting("centered")? != 0.0 {
        spread = spread - update.average("average_gradient", "rho", &update.gradient)?.square();
    }
    let momentum = update.setting("momentum")?;
    let change = &update.gradient * update.rate()
        / update.root(spread, update.step.is_legacy && momentum == 0.0)?;
    if momentum == 0.0 {
        Ok(change)
    } else {
        update.keep("momentum", update.slot("momentum")? * momentum + change)
    }
}

fn adagrad<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let squares = update
        .keep("accumulator", update.slot("accumulator")? + update.of_each_row(Term::square)?)?;
    Ok(&update.gradient * update.rate() / update.root(squares, update.step.is_legacy)?)
}

fn adadelta<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let squares = update.average("accumulated_grad", "rho", &update.of_each_row(Term::square)?)?;
    let change = update.root(update.slot("accumulated_delta_var")?, false)? * &update.gradient
        / update.root(squares, false)?;
    update.average("accumulated_delta_var", "rho", &change.square())?;
    Ok(change * update.rate())
}

fn adamax<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let mean = update.average("momentum", "beta_1", &update.gradient)?;
    let norm =
        (update.slot("norm")? * update.setting("beta_2")?).maximum(update.of_each_row(Term::abs)?);
    Ok(mean * update.rate() / (update.keep("norm", norm)? + update.setting("epsilon")?))
}

/// The weights of the momentum and of the gradient, and the correction of the velocity.
fn nadam_factors<'a>(step: &Step<'a>) -> Out<Factors<'a>> {
    let beta = step.setting("beta_1")?;
    let [now, next] = [step.count.clone(), &step.count + 1.0]
        .map(|count| beta * (1.0 - 0.5 * count.number(0.96).pow(&count)));
    let slot = step.slots.get(None, "u_product")?;
    let mut product = step.read(&slot) * &now;
    if step.has_factors_by_weight() {
        let traced = step.slots.traced_updates.replace(step.slots.traced_updates.get() + 1);
        product = step.count.equal(traced as f64).select(&step.read(&slot), product);
    }
    step.assign(&slot, &product)?;
    let of_momentum = &step.rate * &next / (1.0 - &product * &next);
    Ok(vec![of_momentum, &step.rate * (1.0 - now) / (1.0 - product), step.unbiased("beta_2")?])
}

fn nadam<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let mean = update.average("momentum", "beta_1", &update.gradient)?;
    let squares = update.average("velocity", "beta_2", &update.of_each_row(Term::square)?)?;
    let ahead = mean * &update.factors[0] + &update.gradient * &update.factors[1];
    Ok(ahead / update.root(squares / &update.factors[2], true)?)
}

fn lion<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let beta = update.setting("beta_1")?;
    let direction = (update.slot("momentum")? * beta + &update.gradient * (1.0 - beta)).sign();
    update.average("momentum", "beta_2", &update.gradient)?;
    Ok(direction * update.rate())
}

fn ftrl<'a>(update: &Update<'a, '_>) -> Out<Term<'a>> {
    let strength = |kind: &str| update.setting(&format!("{kind}_regularization_strength"));
    let (weight, before) = (update.step.read(update.weight), update.slot("accumulator")?);
    let after = update.keep("accumulator", &before + update.of_each_row(Term::square)?)?;
    let power = -update.setting("learning_rate_power")?;
    let [before, after] = [before, after].map(|squares| squares.pow(power) / update.rate());
    let pull = &update.gradient + &weight * (2.0 * strength("l2_shrinkage")?)
        - (&after - before) * &weight;
    let linear = update.keep("linear", update.slot("linear")? + pull)?;
    let quadratic = after + 2.0 * strength("l2")? + update.setting("beta")? / update.rate();
    Ok(weight - (linear.clip(-strength("l1")?, strength("l1")?) - &linear) / quadratic)
}
