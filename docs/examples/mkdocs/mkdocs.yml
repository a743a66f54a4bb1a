site_name: Training on a TPU
# Instant navigation needs the site's real address.
site_url: !ENV [SITE_URL, "https://example.org/docs/"]

theme:
  name: material
  font: false
  features:
    - navigation.instant
    - content.code.copy
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences

extra_javascript:
  - path: !ENV [TPULAB_SCRIPT, "https://example.org/tpulab/tpu-lab.js"]
    type: module
