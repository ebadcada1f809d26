"""What the engines share: finding lines, cutting them out, and decoding them into words."""
