"""From words to lines, their text and their spans: what both tables and layout are built on."""
