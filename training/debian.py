"""Fetches Debian's documentation packages, and keeps their PDFs and the LaTeX sources of those."""

import gzip
import subprocess
import tarfile
from pathlib import Path

LANGUAGES = ("chinese", "cyrillic", "european", "french", "german", "polish", "portuguese", "spanish")
PACKAGES = (
    *("texlive-publishers-doc", "texlive-humanities-doc", *(f"texlive-lang-{name}" for name in LANGUAGES)),
    *("auto-multiple-choice-doc-pdf", "camlidl-doc", "debian-history", "debmake-doc", "developers-reference"),
    *("docbook-xsl-doc-pdf", "freefem-doc", "gnuplot-doc", "gri-pdf-doc", "maint-guide-ru", "packaging-tutorial"),
    *("python-reportlab-doc", "ruby-prawn-doc", "why3-doc-pdf"),
)
SUFFIXES = (".pdf", ".tex", ".dtx")
TEX_DOCS = "./usr/share/doc/texlive-doc/"


def fetch(folder: Path) -> None:
    """Unpack each package that is not there yet, as `folder/PACKAGE/TEMPLATE/FILE`."""
    folder.mkdir(parents=True, exist_ok=True)
    for package in PACKAGES:
        if (folder / package).exists():
            continue
        if not list(folder.glob(f"{package}_*.deb")):
            subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        (archive,) = folder.glob(f"{package}_*.deb")
        _unpack(archive, partial := folder / ".partial" / package)
        partial.rename(folder / package)
        archive.unlink()


def _unpack(archive: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (
        subprocess.Popen(["dpkg-deb", "--fsys-tarfile", archive], stdout=subprocess.PIPE) as unpacking,
        tarfile.open(fileobj=unpacking.stdout, mode="r|") as members,
    ):
        for member in members:
            name = Path(member.name.removesuffix(".gz"))
            if not (member.isfile() and name.suffix in SUFFIXES and "/doc/" in member.name):
                continue
            # TeX Live keeps each class or style in FORMAT/NAME/. Any other package is all of one template.
            parts = member.name.removeprefix(TEX_DOCS).split("/")
            template = parts[1] if member.name.startswith(TEX_DOCS) and len(parts) > 2 else folder.name
            data = members.extractfile(member).read()
            (folder / template).mkdir(exist_ok=True)
            (folder / template / name.name).write_bytes(gzip.decompress(data) if member.name.endswith(".gz") else data)
