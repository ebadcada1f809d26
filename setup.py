"""Maps the four source folders into one package, and compiles each module that imports `cython`."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

FOLDERS = {
    "pagebeam": "pagebeam",
    "pagebeam.pipeline": "pipeline",
    "pagebeam.runners": "runners",
    "pagebeam.transforms": "transforms",
}
# No fused multiply-add, so that boxes are the same bytes on every processor.
COMPILER_FLAGS = ["-g0", "-ffp-contract=off", "-fno-plt"]
# -O2 takes twice as long to compile as -O1, which pays only in the folders that loop over every byte, glyph or word.
HOT_FOLDERS = ("content", "file", "pdfium", "tables", "text")
# Nothing inspects a compiled function or pickles a compiled class, so the code for that is left out.
DIRECTIVES = {"language_level": 3, "binding": False, "auto_pickle": False}


def extension(path: Path) -> Extension:
    level = "-O2" if path.parent.name in HOT_FOLDERS else "-O1"
    if path.stem == "glyph_classifier":  # Only -O3 gives its sums to vector instructions.
        level = "-O3"
    if "-O0" in os.environ.get("CFLAGS", "").split():  # For a quick build.
        level = "-O0"
    return Extension(".".join(path.with_suffix("").parts), [str(path)], extra_compile_args=[level, *COMPILER_FLAGS])


if __name__ == "__main__":  # Cython's worker processes may import this file.
    # The Makefile compiles in place, where it can keep the objects, so it has the editable install compile nothing.
    sources = [] if os.environ.get("PAGEBEAM_COMPILE_LATER") else sorted(Path("pagebeam").rglob("*.py"))
    compiled = [extension(path) for path in sources if "import cython" in path.read_text(encoding="utf-8").splitlines()]
    setup(
        package_dir=FOLDERS,
        packages=[*FOLDERS, *(f"{name}.{sub}" for name, folder in FOLDERS.items() for sub in find_packages(folder))],
        package_data={
            "": ["py.typed", "*.pxd", "*.html", "*.css", "*.js", "*.json", "*.json.gz", "*.msgpack", "NOTICE"]
        },
        ext_modules=cythonize(
            compiled, build_dir="build/cython", compiler_directives=DIRECTIVES, nthreads=os.cpu_count(), quiet=True
        ),
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
