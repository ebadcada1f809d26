"""Addresses in, bytes out.

`listing` turns an input into Sources, and `reader` opens one: a `local` file, or a `remote` one whose ranges come from
a Store (`web` or `buckets`) and are kept in `blocks`.
"""
