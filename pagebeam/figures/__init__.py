"""A document's figures: which they are, with their captions, and their images when those are asked for."""
