"""A PDF's address and version, and the kinds of storage that hold it.

A file is `local`, or is read through `range_reader`, whose ranges come from a `remote_file` (`web` or `buckets`) and
are kept in `block_cache`. `containers` builds on both for the PDFs in an archive, a crawl or a table.
"""
