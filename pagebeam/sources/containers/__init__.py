"""PDFs inside other files.

Each format (`zip`, `tar`, `warc`, `parquet`) finds the members of a `container_file`, and gives a member's bytes.
`contents` lists a container, or finds it in the `index` of an earlier run. `member_reader` opens one member, by way of
the machine's `unpacked` files; a `cursor` reaches those that lie in a stream without random access.
"""
