"""What pages draw, as PDFium reads it.

A call through ctypes costs a hundred times what PDFium's getters do, so the compiled modules here call them directly
(native.pxd). For that, the library that pypdfium2 has loaded must show its symbols before any of them is imported.
"""

import ctypes
import os

from pypdfium2 import raw

_found = (ctypes.c_char_p * 4)()  # A Dl_info, whose first field is the library's path.
ctypes.CDLL(None).dladdr(raw.FPDF_InitLibrary, _found)
ctypes.CDLL(os.fsdecode(_found[0] or b""), ctypes.RTLD_GLOBAL)
