# The language is Python because pre-commit cannot install from a Cargo workspace, and pip can.
- id: tpulab
  name: tpulab check
  description: Find TensorFlow's TPU mistakes in Python files, notebooks and Markdown.
  entry: tpulab check
  language: python
  files: (?i)\.(py|ipynb|md|markdown)$
  require_serial: true
