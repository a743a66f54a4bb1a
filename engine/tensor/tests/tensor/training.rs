//! Small networks with an Adam step, traced as Keras traces them.

use tpulab_tensor::*;

use crate::fixtures::*;

pub struct Network {
    pub step: Graph,
    pub batch: [Tensor; 2],
    /// The weights, then Adam's state.
    pub variables: Vec<Variable>,
}

pub fn noise(rt: &Runtime, shape: &[usize], seed: usize) -> Tensor {
    rt.cast(&scattered(rt, shape, seed), DType::F32).unwrap()
}

fn adam(
    rt: &Runtime,
    [weight, mean, square]: [&Variable; 3],
    slope: &Tensor,
    step: &Tensor,
) -> Result<()> {
    let number = |value| rt.scalar_like(value, slope);
    let average = |slot: &Variable, decay: f64, value: &Tensor| {
        let kept = rt.mul(&rt.read(slot)?, &number(decay))?;
        let new = rt.add(&kept, &rt.mul(value, &number(1.0 - decay))?)?;
        rt.assign(slot, &new).map(|()| new)
    };
    let slope = rt.all_reduce_sum(slope)?;
    let (mean, square) =
        (average(mean, 0.9, &slope)?, average(square, 0.999, &rt.square(&slope)?)?);
    let correction = |decay| rt.sub(&number(1.0), &rt.pow(&number(decay), step)?);
    let rate =
        rt.div(&rt.mul(&number(1e-3), &rt.sqrt(&correction(0.999)?)?)?, &correction(0.9)?)?;
    let size = rt.add(&rt.sqrt(&square)?, &number(1e-7))?;
    rt.assign_sub(weight, &rt.div(&rt.mul(&mean, &rate)?, &size)?)
}

impl Network {
    /// `logits` is given the input and the weights.
    fn new(
        rt: &Runtime,
        input: &[usize],
        shapes: &[&[usize]],
        logits: impl Fn(&Tensor, &[Tensor]) -> Result<Tensor>,
    ) -> Network {
        let variable = |initial: Result<Tensor>| rt.variable(&initial.unwrap(), true).unwrap();
        let initial = |(seed, shape): (usize, &&[usize])| {
            rt.mul(&noise(rt, shape, seed), &rt.scalar(DType::F32, 0.1))
        };
        let weights: Vec<Variable> = shapes.iter().enumerate().map(initial).map(variable).collect();
        let zeros = |weight: &Variable| variable(rt.zeros_like(&rt.read(weight).unwrap()));
        let slots: Vec<[Variable; 2]> =
            weights.iter().map(|weight| [zeros(weight), zeros(weight)]).collect();
        let count = variable(Ok(rt.scalar(DType::F32, 0.0)));
        let classes = shapes[shapes.len() - 1][0];
        let labels: Vec<i64> = (0..input[0]).map(|sample| (sample % classes) as i64).collect();

        let dims: Vec<i64> = [-1].into_iter().chain(input[1..].iter().map(|&n| n as i64)).collect();
        let step = trace(rt, &[spec(&dims), Spec::new(DType::I32, vec![Dim::Dynamic])], |batch| {
            let tape = Tape::default();
            rt.start_recording(&tape);
            let values =
                weights.iter().map(|weight| rt.read(weight)).collect::<Result<Vec<_>>>()?;
            let chances = rt.log_softmax(&logits(&batch[0], &values)?, -1)?;
            let hot =
                rt.one_hot(&batch[1], &rt.scalar(DType::I32, classes as f64), -1, DType::F32)?;
            let loss = rt.neg(&rt.mean(
                &rt.sum(&rt.mul(&hot, &chances)?, Some(&[-1]), false)?,
                None,
                false,
            )?)?;
            rt.stop_recording(&tape);
            let sources: Vec<Source> = weights.iter().map(Source::from).collect();
            let slopes = tape.gradient(rt, std::slice::from_ref(&loss), &sources)?;
            let step = rt.add(&rt.read(&count)?, &rt.scalar(DType::F32, 1.0))?;
            for ((weight, [mean, square]), slope) in
                weights.iter().zip(&slots).zip(slopes.iter().flatten())
            {
                adam(rt, [weight, mean, square], slope, &step)?;
            }
            rt.assign(&count, &step)?;
            Ok(vec![loss])
        });
        let variables = weights.into_iter().chain(slots.into_iter().flatten()).collect();
        Network { step, batch: [noise(rt, input, 99), ints(rt, &labels)], variables }
    }

    pub fn dense(rt: &Runtime, batch: usize, inputs: usize, units: usize) -> Network {
        let shapes: [&[usize]; 4] = [&[inputs, units], &[units], &[units, 10], &[10]];
        Network::new(rt, &[batch, inputs], &shapes, |x, weights| {
            let hidden = rt.relu(&rt.add(&rt.matmul(x, &weights[0])?, &weights[1])?)?;
            rt.add(&rt.matmul(&hidden, &weights[2])?, &weights[3])
        })
    }

    /// Three LSTM layers.
    pub fn recurrent(rt: &Runtime, batch: usize, steps: usize, units: usize) -> Network {
        let (first, later, bias) = ([8, 4 * units], [units, 4 * units], [4 * units]);
        let shapes: [&[usize]; 11] = [
            &first,
            &later,
            &bias,
            &later,
            &later,
            &bias,
            &later,
            &later,
            &bias,
            &[units, 4],
            &[4],
        ];
        Network::new(rt, &[batch, steps, 8], &shapes, |x, weights| {
            let rows = rt.slice(&rt.shape(x, DType::I32)?, &[Index::at(0)])?;
            let shape = rt.stack(&[rows, rt.scalar(DType::I32, units as f64)], 0)?;
            let zeros = rt.fill(&shape, &rt.scalar_like(0.0, x))?;
            let (mut sequence, mut last) = (x.clone(), zeros.clone());
            for layer in weights.as_chunks::<3>().0 {
                [sequence, last, _] =
                    rt.lstm(&sequence, layer.each_ref(), [&zeros; 2], LstmOptions::default())?;
            }
            rt.add(&rt.matmul(&last, &weights[9])?, &weights[10])
        })
    }

    /// Two convolutions, each pooled, on images whose side is a multiple of four.
    pub fn convolutional(rt: &Runtime, batch: usize, side: usize, filters: usize) -> Network {
        let flat = side * side / 16 * filters;
        let shapes: [&[usize]; 6] = [
            &[3, 3, 1, filters],
            &[filters],
            &[3, 3, filters, filters],
            &[filters],
            &[flat, 10],
            &[10],
        ];
        Network::new(rt, &[batch, side, side, 1], &shapes, |x, weights| {
            let mut images = x.clone();
            for layer in weights[..4].chunks(2) {
                let sums = rt.conv2d(&images, &layer[0], [1, 1], Padding::Same, [1, 1])?;
                images = rt.max_pool2d(
                    &rt.relu(&rt.add(&sums, &layer[1])?)?,
                    [2, 2],
                    [2, 2],
                    Padding::Valid,
                )?;
            }
            rt.add(
                &rt.matmul(&rt.reshape_to(&images, &[-1, flat as i64])?, &weights[4])?,
                &weights[5],
            )
        })
    }

    pub fn train(&self, rt: &Runtime) -> f64 {
        values(&rt.call(&self.step, &self.batch).unwrap()[0])[0]
    }
}
