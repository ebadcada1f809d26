from pagebeam.content.items cimport Word

cpdef str line_text(list[Word] words)
cpdef str join_lines(list[str] texts)
