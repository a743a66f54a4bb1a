# tpulab: target=cpu
from tensorflow import keras

schedules = keras.optimizers.schedules
for schedule in (
    schedules.ExponentialDecay(0.1, 10, 0.5, staircase=True),
    schedules.InverseTimeDecay(0.1, 10, 0.5),
    schedules.PiecewiseConstantDecay([5, 20], [1.0, 0.5, 0.1]),
    schedules.PolynomialDecay(0.1, 20, 0.01, power=0.5),
    schedules.PolynomialDecay(0.1, 20, cycle=True),
    schedules.CosineDecay(0.1, 30, alpha=0.1),
    schedules.CosineDecay(0.0, 20, warmup_target=0.1, warmup_steps=6),
    schedules.CosineDecayRestarts(0.1, 8, m_mul=0.5),
    schedules.CosineDecayRestarts(0.1, 8, t_mul=1.0),
):
    print([float(schedule(step)) for step in (0, 5, 6, 19, 21, 45)])
    print(schedule.get_config())
