"""Decides which pages need OCR (`routing`), and reads them (`reading`). docs/ocr.md lists the modules."""
