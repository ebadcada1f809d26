"""An output folder: its ledger, the rules that keep it current, and its commits.

An output is a set of shards. A shard is some documents with one file in each table, and one file in the ledger.
Shards never change: a commit adds some and removes others. docs/ledger.md describes the files.

A run goes through these modules in order:

    transaction     reads the latest commit, and the options that the output remembers
    planning        joins the listing with the ledger's `entries`, and by the `refresh_rules` gives the tasks
    version_checks  asks remote hosts whether known documents have changed
    writing         takes the `decisions` on each extracted document, and has `shards` stage the files as patches
    commits         makes those patches the next commit, and moves them into place
    delta           makes that commit one transaction in each Delta table, if the output has those

A cluster takes a large run in `parts`. A stream goes through the same steps in `continuous`, for each window.
`ledger` reads an output, `compaction` merges its small shards, and every access goes through a `store`.
"""
