cpdef bint is_rtl(unsigned int code) noexcept
cpdef bint is_cjk(unsigned int code) noexcept
cpdef bint is_unspaced(unsigned int code) noexcept
cpdef bint is_mark(unsigned int code) noexcept
cpdef bint is_letter(unsigned int code) noexcept
