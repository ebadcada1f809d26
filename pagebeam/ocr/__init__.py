"""Decides which pages need OCR, and reads them with Tesseract.

`routing` decides, helped by `junk` and `glance`, and needs neither NumPy nor OpenCV. `reading` does the rest: it draws
the page (`raster`), whitens it (`paper`), finds how its text lies (`pose`), has that read (`sheet`), and puts the words
on the page (`placing`). A sheet's words are read again (`review`), corrected (`mending`) and sifted (`belief`).
"""
