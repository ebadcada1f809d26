from pagebeam.tables.grid cimport Column
from pagebeam.tables.rules cimport Rule
from pagebeam.tables.strips cimport Strip

cpdef list[Rule] borders(Strip above, Strip below, list[Rule] rules)
cpdef list closed_columns(list[Rule] rules, list[Column] columns)
cpdef list closed_sides(double height, list[Column] columns, list[Rule] verticals)
