"""All that is particular to Tesseract. Outside this package, only `ocr/engines.py` imports it."""
