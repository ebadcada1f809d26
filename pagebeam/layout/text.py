from pagebeam.text.joining import join_lines as join_lines
