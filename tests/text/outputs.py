"""A document in each format, as `pagebeam extract` writes it."""

import json

import pagebeam
from pagebeam.formats.registry import encode
from pagebeam.records.options import Options


def frames_of(sheets):
    sheets.canvas.save()
    return list(pagebeam.extract(sheets.path, ocr="never", workers=1))


def written(frames, format, **options):
    return b"".join(encode(frames, format, Options(**options))).decode()


def chunks(frames, **options):
    return [json.loads(line) for line in written(frames, "chunks", **options).splitlines()]
