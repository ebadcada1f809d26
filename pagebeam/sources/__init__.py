"""Addresses in, bytes out.

`listing` turns an input into Sources, and `reader` opens one: a `local` file, or a remote one through
`range_reader`, whose ranges come from a `remote_file` (`web` or `buckets`) and are kept in `block_cache`.
Both turn to `containers` for the PDFs in an archive, a crawl or a table.
"""
