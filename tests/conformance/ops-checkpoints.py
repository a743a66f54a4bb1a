# tpulab: target=cpu
import os
import tempfile

import tensorflow as tf


class Line(tf.Module):
    def __call__(self, x):
        if not hasattr(self, "w"):
            self.w = tf.Variable(1.0)
        return self.w * x


folder = tempfile.mkdtemp()
model, step = Line(), tf.Variable(0)
checkpoint = tf.train.Checkpoint(model=model, step=step)
manager = tf.train.CheckpointManager(checkpoint, folder, max_to_keep=2)
print(manager.latest_checkpoint)
checkpoint.restore(manager.latest_checkpoint)
model(1.0)
for _ in range(3):
    model.w.assign_add(0.5)
    checkpoint.step.assign_add(10)
    print(os.path.basename(manager.save()))
print([os.path.basename(p) for p in manager.checkpoints], sorted(os.listdir(folder)))

checkpoint.restore(manager.checkpoints[0]).assert_consumed()
print(model.w.numpy(), step.numpy(), checkpoint.save_counter.numpy())
fresh = Line()
tf.train.Checkpoint(model=fresh).restore(tf.train.latest_checkpoint(folder)).expect_partial()
print(fresh(2.0))
try:
    tf.train.Checkpoint(step=tf.Variable([0, 0])).restore(manager.latest_checkpoint)
except ValueError:
    print("another shape")
