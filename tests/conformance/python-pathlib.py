# tpulab: target=cpu
import os
import tempfile
from pathlib import Path

p = Path("data") / "images" / "cat.01.png"
print(p, repr(p), p.name, p.stem, p.suffix, p.suffixes, p.parent, p.parts, p.parents[1])
print(p.with_suffix(".jpg"), p.with_name("dog.png"), p.relative_to("data"), p.is_absolute())
print(f"{p}", p == Path("data/images", "cat.01.png"), "root" / p, os.path.join(p.parent, "x"))
root = Path(tempfile.mkdtemp())
(root / "a" / "b").mkdir(parents=True, exist_ok=True)
print((root / "a" / "one.txt").write_text("1\n2\n"))
(root / "a" / "b" / "two.bin").write_bytes(b"\x00\x01")
print([q.name for q in sorted((root / "a").iterdir())])
print([str(q.relative_to(root)) for q in sorted(root.rglob("*.*"))], len(list(root.glob("*/*.txt"))))
with (root / "a/one.txt").open() as f:
    print([int(line) for line in f], (root / "a/one.txt").stat().st_size)
(root / "a/one.txt").unlink()
print((root / "a/one.txt").exists(), (root / "a").is_dir(), {p: 1}[Path(str(p))], isinstance(p, Path))
try:
    "prefix" + p
except TypeError as e:
    print(e)
