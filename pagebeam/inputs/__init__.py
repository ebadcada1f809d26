"""From what a user names to the bytes of each PDF, whether that is a file of its own or lies in a container.

`listing` turns a file, folder, glob or `manifest` into Sources, and `reader` opens one.
"""
