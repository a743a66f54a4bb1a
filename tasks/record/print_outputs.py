"""Run programs on the installed TensorFlow, and print what each printed as a line of JSON.

TensorFlow is imported once, and each program runs in a fork made before any op has run.
"""

import json
import os
import runpy
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import fake_tpu
import tensorflow as tf

SAMPLE_DATA = Path(__file__).resolve().parents[2] / "content" / "data"
TIME_LIMIT_SECONDS = 300


def execute(program: Path) -> int:
    """Run the program in this process, and give its exit status."""
    signal.alarm(TIME_LIMIT_SECONDS)
    try:
        if "target=tpu-" in program.read_text(encoding="utf-8").partition("\n")[0]:
            fake_tpu.install()
        sys.argv = [program.name]
        runpy.run_path(str(program), run_name="__main__")
    except SystemExit as stop:
        return 1 if stop.code else 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def outcome(program: Path) -> dict[str, object]:
    """Run the program in a fork, in a folder that holds only the sample data."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, stdout, stderr = (Path(scratch, name) for name in ("work", "stdout", "stderr"))
        shutil.copytree(SAMPLE_DATA, folder / "sample_data")
        child = os.fork()
        if child == 0:
            os.chdir(folder)
            for descriptor, path in ((1, stdout), (2, stderr)):
                os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
            os._exit(execute(program))
        return {
            "failed": os.waitpid(child, 0)[1] != 0,
            "stdout": stdout.read_text(encoding="utf-8"),
            "stderr": stderr.read_text(encoding="utf-8", errors="replace"),
        }


def main() -> None:
    tf.keras.layers.Dense  # noqa: B018 (Keras loads lazily, and should do so only once)
    for name in sys.argv[1:]:
        print(json.dumps(outcome(Path(name).resolve())), flush=True)


if __name__ == "__main__":
    main()
