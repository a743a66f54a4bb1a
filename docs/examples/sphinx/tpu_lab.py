"""The `tpu-lab` directive: a Python `code-block` that the widget takes over in HTML."""

from html import escape

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.directives.code import CodeBlock

ATTRIBUTES = "target tf tpu readonly theme setup lesson exercise task findings".split()


class TpuLab(CodeBlock):
    optional_arguments = 0
    option_spec = CodeBlock.option_spec | dict.fromkeys(ATTRIBUTES, directives.unchanged)

    def run(self) -> list[nodes.Node]:
        self.arguments = ["python"]
        given = (name for name in ATTRIBUTES if name in self.options)
        attributes = "".join(f' {name}="{escape(self.options[name])}"' for name in given)
        start = nodes.raw("", f"<tpu-lab{attributes}>", format="html")
        return [start, *super().run(), nodes.raw("", "</tpu-lab>", format="html")]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("tpu-lab", TpuLab)
    return {"parallel_read_safe": True}
