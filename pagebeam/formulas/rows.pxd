from pagebeam.formulas.nodes cimport Node

cdef double ON_AXIS, ON_BASELINE, SAME_LINE, SCRIPT_GAP, SCRIPT_REACH, COLLISION, SPACE, QUAD, FULL_SIZE, SMALLEST_TYPE
cdef int MAX_DEPTH, LONGEST_COMMAND

cdef list lines_of(list[Node] nodes)
cdef Node main_node(list[Node] line)
cdef list[Node] terms_of(list[Node] line)
cdef Node row_of(list[Node] line, int depth)
cdef Node row_of_terms(list[Node] terms, int depth)
cdef Node scripted(Node base, Node below, Node above)
