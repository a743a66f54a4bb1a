# tpulab: target=cpu
import glob
import os
import shutil
import tempfile

with tempfile.TemporaryDirectory() as root:
    for label in ("cats", "dogs"):
        os.makedirs(os.path.join(root, "train", label), exist_ok=True)
        for i in range(2):
            with open(f"{root}/train/{label}/{i}.txt", "w") as f:
                f.write(label * (i + 1))
    print(sorted(os.listdir(root + "/train")))
    for folder, folders, files in os.walk(root):
        folders.sort()
        print(os.path.relpath(folder, root), folders, sorted(files))
    print(sorted(os.path.basename(p) for p in glob.glob(root + "/train/*/[0]*.txt")))
    print(len(glob.glob(root + "/**/*.txt", recursive=True)))
    shutil.copy(root + "/train/cats/1.txt", root)
    os.rename(root + "/1.txt", root + "/one.txt")
    shutil.copytree(root + "/train", root + "/valid")
    shutil.move(root + "/one.txt", root + "/valid/dogs")
    os.remove(root + "/valid/dogs/0.txt")
    print(sorted(os.listdir(root + "/valid/dogs")), os.path.isdir(root), os.path.isfile(root))
    for action in (os.makedirs, os.rmdir, os.remove):
        try:
            action(root + "/train")
        except OSError as e:
            print(type(e).__name__, e.errno, e.strerror)
    shutil.rmtree(root + "/train")
    shutil.rmtree(root + "/train", ignore_errors=True)
    print(os.listdir(root))
print(os.path.exists(root), os.path.splitext("a/b.tar.gz"), os.path.abspath("/a/../b"))
