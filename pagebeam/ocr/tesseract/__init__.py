"""All that is particular to Tesseract and to the files of its languages."""
