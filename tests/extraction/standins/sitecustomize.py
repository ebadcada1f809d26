"""Python imports this as a child starts, if the `faults` fixture has put its folder on the path.

It makes chosen pages crash, hang, eat memory or raise, and logs each page that is parsed. The key "assembly" does so
while a page with the mark Bad is assembled.
"""

import ctypes
import json
import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

from pagebeam.extraction import current_pdf, document

FAULTS = json.loads(os.environ["STANDIN_FAULTS"])
LOG = Path(os.environ["STANDIN_LOG"])
real_assemble = document.assemble
real_open = current_pdf.open_document


def misbehave(key, fallback):
    fault = FAULTS.get(key, FAULTS.get("*") if key.isdigit() else None)
    if fault == "crash" or (fault == "crash pdfium" and not fallback):
        ctypes.string_at(0)
    if fault == "killed once" and not (mark := LOG.with_suffix(".killed")).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # Holding the GIL, as native code may.
    if fault == "raise":
        raise ZeroDivisionError("a stand-in bug")
    hoard = []
    while fault == "eat":
        hoard.append(b"x" * 10_000_000)
        time.sleep(0.005)


class Faulty:
    def __init__(self, reader, options, *, fallback=False):
        self.name, self.fallback = Path(reader.source.uri).stem, fallback
        misbehave(self.name, fallback)
        self.real = real_open(reader, options, fallback=fallback)

    def __getattr__(self, name):
        return getattr(self.real, name)

    @contextmanager
    def page(self, index):
        with LOG.open("a") as log:
            print(index, file=log)
        with self.real.page(index) as handle:
            if not self.name.startswith("good"):
                misbehave(str(index), self.fallback)
            yield handle


def faulty_assemble(pages, outline):
    for page in real_assemble(pages, outline):
        if "MarkBad" in page.blocks[0].text if page.blocks else False:
            misbehave("assembly", False)
        yield page


current_pdf.open_document = Faulty
document.assemble = faulty_assemble
