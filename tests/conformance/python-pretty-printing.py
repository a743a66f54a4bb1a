# tpulab: target=cpu
import pprint
import string
import textwrap

config = {"optimizer": {"name": "adam", "learning_rate": 0.001, "betas": (0.9, 0.999), "amsgrad": False},
          "layers": [{"units": 2**i, "activation": "relu"} for i in range(4, 7)], "epochs": 3}
pprint.pprint(config)
pprint.pprint(config, width=40, indent=2, sort_dicts=False)
pprint.pprint(config, depth=1)
print(pprint.pformat(list(range(30)), width=40, compact=True))
text = "A well-known TPU has eight cores, and each takes one slice of the global batch."
print(textwrap.fill(text, width=24, subsequent_indent="  "), textwrap.wrap("abcdefghij kl", 4))
print(textwrap.shorten(text, 30), textwrap.indent(textwrap.dedent("""\
    a
      b
"""), "> "))
print(string.capwords("hello  tpu"), len(string.printable), "a\tb".expandtabs(4), "Ab Cd".istitle())
