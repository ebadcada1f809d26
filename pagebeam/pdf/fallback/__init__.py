"""pdfplumber, as a second reader of what pages draw. Its glyphs and paths go through the same steps as PDFium's."""
