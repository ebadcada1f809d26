"""What a grey image of a page holds: its blobs, their orientation, and its text, rules and pictures."""
