"""All that is particular to PP-OCRv6. Outside this package, only `ocr/engines.py` imports it."""
