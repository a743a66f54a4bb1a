//! A use of every differentiable op, as a function of `f64` tensors.

use tpulab_tensor::*;

use crate::fixtures::ints;

type Function = Box<dyn Fn(&Runtime, &[Tensor]) -> Result<Tensor>>;

pub struct Case {
    pub name: String,
    pub shapes: Vec<Vec<usize>>,
    pub function: Function,
}

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    fn add(
        &mut self,
        name: &str,
        shapes: &[&[usize]],
        function: impl Fn(&Runtime, &[Tensor]) -> Result<Tensor> + 'static,
    ) {
        self.0.push(Case {
            name: format!("{name} {shapes:?}"),
            shapes: shapes.iter().map(|shape| shape.to_vec()).collect(),
            function: Box::new(function),
        });
    }

    fn families(&mut self) {
        use Unary::*;
        let positive = |rt: &Runtime, x: &Tensor| rt.add(x, &rt.scalar_like(1.5, x));
        for &op in Unary::ALL.iter().filter(|op| ![IsNan, IsInf, IsFinite, LogicalNot].contains(op))
        {
            let needs_positive = [Log, Sqrt, Rsqrt, Reciprocal, Log1p].contains(&op);
            self.add(op.op_name(), &[&[2, 3]], move |rt, x| {
                rt.unary(op, &if needs_positive { positive(rt, &x[0])? } else { x[0].clone() })
            });
        }
        for &op in Special::ALL.iter().filter(|&&op| op != Special::Lgamma) {
            self.add(op.op_name(), &[&[2, 3]], move |rt, x| {
                let inside = rt.sigmoid(&x[0])?;
                rt.special(op, &if op == Special::Acosh { rt.reciprocal(&inside)? } else { inside })
            });
        }
        self.add("Atan2", &[&[2, 3], &[3]], |rt, x| rt.atan2(&x[0], &x[1]));
        for method in [
            Interpolation::Bilinear,
            Interpolation::Bicubic,
            Interpolation::Area,
            Interpolation::Lanczos(3.0),
        ] {
            for (length, antialias) in [(2.0, true), (7.0, false)] {
                self.add("resample", &[&[2, 5, 2]], move |rt, x| {
                    rt.resample(&x[0], 1, &rt.scalar(DType::I32, length), method, antialias)
                });
            }
        }
        for &op in Binary::ALL.iter().filter(|op| !op.op_name().starts_with("Logical")) {
            for shapes in
                [[&[2, 3][..], &[2, 3]], [&[2, 3], &[3]], [&[2, 1, 3], &[4, 1]], [&[], &[2]]]
            {
                self.add(op.op_name(), &shapes, move |rt, x| {
                    rt.binary(op, &positive(rt, &x[0])?, &positive(rt, &x[1])?)
                });
            }
        }
        for &op in Reduction::ALL.iter().filter(|op| ![Reduction::Any, Reduction::All].contains(op))
        {
            for (axes, keepdims) in [
                (None, false),
                (Some(&[0][..]), false),
                (Some(&[-1]), true),
                (Some(&[0, 2]), false),
            ] {
                self.add(op.op_name(), &[&[2, 3, 2]], move |rt, x| {
                    rt.reduce(op, &x[0], axes, keepdims)
                });
            }
        }
    }

    fn movement(&mut self) {
        const CUBE: &[usize] = &[2, 3, 4];
        let stepped = || {
            [Index::Ellipsis, Index::NewAxis, Index::at(-1), Index::range(Some(3), None, Some(-2))]
        };
        self.add("identities", &[CUBE], |rt, x| {
            rt.ensure_shape(&rt.identity(&x[0])?, Shape::known(CUBE))
        });
        self.add("reshape", &[CUBE], |rt, x| rt.reshape_to(&x[0], &[-1, 8]));
        self.add("squeeze", &[CUBE], |rt, x| rt.squeeze(&rt.expand_dims(&x[0], -2)?, Some(&[2])));
        self.add("transpose", &[CUBE], |rt, x| {
            rt.transpose(&rt.transpose(&x[0], Some(&[2, 0, 1]))?, None)
        });
        self.add("broadcast", &[&[3, 1]], |rt, x| rt.broadcast_to(&x[0], &ints(rt, &[2, 3, 4])));
        self.add("fill", &[&[]], |rt, x| rt.fill(&ints(rt, &[2, 3]), &x[0]));
        self.add("tile", &[&[2, 3]], |rt, x| rt.tile(&x[0], &ints(rt, &[2, 3])));
        self.add("pad", &[&[2, 3], &[]], |rt, x| rt.pad(&x[0], &[(1, 0), (1, 2)], Some(&x[1])));
        self.add("concat", &[&[2, 3], &[1, 3]], |rt, x| rt.concat(x, 0));
        self.add("stack", &[&[2, 3], &[2, 3]], |rt, x| rt.stack(x, -2));
        self.add("split", &[CUBE], |rt, x| Ok(rt.split(&x[0], 2, -1)?.remove(1)));
        self.add("split sizes", &[CUBE], |rt, x| Ok(rt.split_sizes(&x[0], &[1, -1], 1)?.remove(1)));
        self.add("slice", &[CUBE], move |rt, x| rt.slice(&x[0], &stepped()));
        self.add("tensor bound", &[CUBE], |rt, x| {
            rt.slice(&x[0], &[Index::At(rt.scalar(DType::I32, 1.0).into())])
        });
        self.add("slice update", &[CUBE, &[2]], move |rt, x| {
            rt.slice_update(&x[0], &stepped(), &x[1])
        });
        self.add("gather", &[CUBE], |rt, x| rt.gather(&x[0], &ints(rt, &[2, 0, 2]), 1));
        self.add("scatter add", &[&[3, 2], &[2, 2]], |rt, x| {
            rt.scatter_add(&x[0], &ints(rt, &[1, 1]), &x[1], 0)
        });
        self.add("scatter update", &[&[3, 2], &[2]], |rt, x| {
            rt.scatter_update(&x[0], &ints(rt, &[4, 1]), &x[1])
        });
        self.add("select", &[&[2, 3], &[3]], |rt, x| {
            rt.select(&rt.less(&x[0], &x[1])?, &x[0], &x[1])
        });
    }

    fn networks(&mut self) {
        for axis in [0, -1] {
            self.add("softmax", &[&[2, 3]], move |rt, x| rt.softmax(&x[0], axis));
            self.add("log softmax", &[&[2, 3]], move |rt, x| rt.log_softmax(&x[0], axis));
            self.add("cumsum", &[&[2, 3]], move |rt, x| {
                rt.cumsum(&x[0], axis, axis == 0, axis != 0)
            });
        }
        for (flip_a, flip_b) in [(false, false), (true, false), (false, true), (true, true)] {
            let (a, b) =
                (if flip_a { [3, 2] } else { [2, 3] }, if flip_b { [4, 3] } else { [3, 4] });
            for (a_batch, b_batch) in [(&[][..], &[][..]), (&[2], &[]), (&[2, 1], &[3])] {
                self.add(
                    "matmul",
                    &[&[a_batch, &a].concat(), &[b_batch, &b].concat()],
                    move |rt, x| rt.matmul_transposed(&x[0], &x[1], flip_a, flip_b),
                );
            }
        }
        self.add("replica mean", &[&[5, 2, 2]], |rt, x| rt.replica_mean(&x[0], 2, &[1]));
        self.add("all reduce", &[&[2]], |rt, x| rt.all_reduce_sum(&x[0]));
        const IMAGES: &[usize] = &[2, 5, 4, 2];
        for padding in [Padding::Valid, Padding::Same] {
            for (strides, dilations) in [([2, 1], [1, 1]), ([1, 1], [2, 1])] {
                self.add("conv", &[IMAGES, &[2, 3, 2, 3]], move |rt, x| {
                    rt.conv2d(&x[0], &x[1], strides, padding, dilations)
                });
            }
            self.add("max pool", &[IMAGES], move |rt, x| {
                rt.max_pool2d(&x[0], [2, 3], [2, 1], padding)
            });
            self.add("avg pool", &[IMAGES], move |rt, x| {
                rt.avg_pool2d(&x[0], [2, 3], [2, 1], padding)
            });
        }
        use Activation::*;
        for (activation, recurrent_activation, go_backwards) in
            [(Tanh, Sigmoid, false), (Relu, HardSigmoid, true), (Linear, HardSigmoidSixth, false)]
        {
            let options = LstmOptions { activation, recurrent_activation, go_backwards };
            self.add(
                "lstm",
                &[&[2, 3, 4], &[4, 8], &[2, 8], &[8], &[2, 2], &[2, 2]],
                move |rt, x| {
                    let [sequence, h, c] =
                        rt.lstm(&x[0], [&x[1], &x[2], &x[3]], [&x[4], &x[5]], options)?;
                    rt.concat(&[sequence, rt.stack(&[h, c], 1)?], 1)
                },
            );
        }
    }
}

pub fn all() -> Vec<Case> {
    let mut cases = Cases::default();
    cases.families();
    cases.movement();
    cases.networks();
    cases.0
}
