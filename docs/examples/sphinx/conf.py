"""A Sphinx site with the widget."""

import os
import sys

sys.path.append(os.path.dirname(__file__))

project = "Training on a TPU"
extensions = ["sphinx_copybutton", "tpu_lab"]
html_theme = "furo"

script = os.environ.get("TPULAB_SCRIPT", "https://example.org/tpulab/tpu-lab.js")
html_js_files = [(script, {"type": "module"})]
