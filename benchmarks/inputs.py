"""Inputs of any size, made from the corpus."""

import shutil
from itertools import cycle, islice

import pikepdf
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from benchmarks.accuracy import scan

PAGES_IN_A_NODE = 100
SCANS_OF_A_KIND = 4
NATIVE_PAGES_TO_A_SCAN = 9


def copies(pdfs, count, folder):
    """A folder of `count` files, going round `pdfs`."""
    folder.mkdir()
    originals = [shutil.copy(pdf, folder / f"0-{pdf.name}") for pdf in pdfs[:count]]
    for number, original in enumerate(islice(cycle(originals), count - len(originals)), 1):
        (folder / f"{number}-{original.name}").hardlink_to(original)
    return folder


def lengthened(pdf, pages, path):
    """A PDF of `pages` pages, going round those of `pdf` without their links."""
    with pikepdf.open(pdf) as source, pikepdf.new() as made:
        for page in source.pages[:pages]:
            made.pages.append(page)
        models = [{key: value for key, value in page.obj.items() if key != "/Annots"} for page in made.pages]
        leaves, root, nodes = islice(cycle(models), pages), made.Root.Pages, []
        while batch := list(islice(leaves, PAGES_IN_A_NODE)):
            node = made.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.Pages, Parent=root, Count=len(batch)))
            node.Kids = [made.make_indirect(pikepdf.Dictionary(model | {"/Parent": node})) for model in batch]
            nodes.append(node)
        root.Kids, root.Count = nodes, pages
        made.save(path)
    return path


def crawl(corpus, folder):
    """One-page files as the web has them: nine native ones to each scan of a book, a receipt or a dense paper."""

    def spread(items, count):
        return [items[index * len(items) // count] for index in range(count)]

    def pages_of(name):
        documents = [pypdfium2.PdfDocument(pdf) for pdf in sorted((corpus / name / "pdfs").glob("*.pdf"))]
        return [(document, index) for document in documents for index in range(min(len(document), 5))]

    def letters(page):
        return page[0][page[1]].get_textpage().count_chars()

    def saved(page, name):
        with pypdfium2.PdfDocument.new() as made:
            made.import_pages(page[0], [page[1]])
            made.save(folder / f"{name}.pdf")
        return folder / f"{name}.pdf"

    papers = sorted(pages_of("documents"), key=letters)[-SCANS_OF_A_KIND:]
    files = [scan(saved(page, f"paper-{at}"), folder) for at, page in enumerate(papers)]
    for name in ("scans", "receipts"):
        files += spread(sorted((corpus / name / "pdfs").glob("*.pdf")), SCANS_OF_A_KIND)
    native = spread([page for page in pages_of("office") if letters(page)], NATIVE_PAGES_TO_A_SCAN * len(files))
    return files + [saved(page, f"native-{at}") for at, page in enumerate(native)]


def ruled_table(side, path):
    """One page with a table of `side` by `side` cells."""
    canvas = Canvas(str(path), pagesize=(40 * side + 80, 14 * side + 80))
    canvas.grid([40 + 40 * col for col in range(side + 1)], [40 + 14 * row for row in range(side + 1)])
    canvas.setFont("Helvetica", 8)
    for cell in range(side * side):
        canvas.drawString(44 + 40 * (cell % side), 44 + 14 * (cell // side), f"{cell:,}")
    canvas.save()
    return path
