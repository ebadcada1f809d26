from pagebeam.content.items cimport Rect

# PDFium's types and functions, as in its public headers.
# A handle is a pointer that is only ever passed back, so it is held as a number.
ctypedef size_t Handle
ctypedef char[256] Name

cdef struct Matrix:
    float a, b, c, d, e, f

cdef struct Bounds:
    float left, top, right, bottom

# The next two are not PDFium's: a text object with its box on the displayed page, and the box round a glyph's ink.
cdef struct PlacedText:
    Handle handle
    double x0, top, x1, bottom

cdef struct Ink:
    double left, bottom, right, top

cdef extern:
    int FPDFClipPath_CountPathSegments(Handle, int)
    int FPDFClipPath_CountPaths(Handle)
    Handle FPDFClipPath_GetPathSegment(Handle, int, int)
    size_t FPDFFont_GetBaseFontName(Handle, char*, size_t)
    int FPDFFont_GetFlags(Handle)
    Handle FPDFFont_GetGlyphPath(Handle, unsigned int, float)
    int FPDFFont_GetGlyphWidth(Handle, unsigned int, float, float*)
    int FPDFFont_GetIsEmbedded(Handle)
    int FPDFFont_GetWeight(Handle)
    int FPDFFormObj_CountObjects(Handle)
    Handle FPDFFormObj_GetObject(Handle, unsigned long)
    int FPDFGlyphPath_CountGlyphSegments(Handle)
    Handle FPDFGlyphPath_GetGlyphPathSegment(Handle, int)
    int FPDFPageObjMark_GetName(Handle, char*, unsigned long, unsigned long*)
    int FPDFPageObjMark_GetParamBlobValue(Handle, const char*, char*, unsigned long, unsigned long*)
    int FPDFPageObj_CountMarks(Handle)
    int FPDFPageObj_GetBounds(Handle, float*, float*, float*, float*)
    Handle FPDFPageObj_GetClipPath(Handle)
    int FPDFPageObj_GetFillColor(Handle, unsigned int*, unsigned int*, unsigned int*, unsigned int*)
    Handle FPDFPageObj_GetMark(Handle, unsigned long)
    int FPDFPageObj_GetMarkedContentID(Handle)
    int FPDFPageObj_GetMatrix(Handle, Matrix*)
    int FPDFPageObj_GetStrokeColor(Handle, unsigned int*, unsigned int*, unsigned int*, unsigned int*)
    int FPDFPageObj_GetStrokeWidth(Handle, float*)
    int FPDFPageObj_GetType(Handle)
    int FPDFPageObj_HasTransparency(Handle)
    int FPDFPageObj_RemoveMark(Handle, Handle)
    int FPDFPageObj_SetIsActive(Handle, int)
    int FPDFPageObj_TransformF(Handle, Matrix*)
    int FPDFPage_CountObjects(Handle)
    Handle FPDFPage_GetObject(Handle, int)
    int FPDFPathSegment_GetClose(Handle)
    int FPDFPathSegment_GetPoint(Handle, float*, float*)
    int FPDFPathSegment_GetType(Handle)
    int FPDFPath_CountSegments(Handle)
    int FPDFPath_GetDrawMode(Handle, int*, int*)
    Handle FPDFPath_GetPathSegment(Handle, int)
    Handle FPDFTextObj_GetFont(Handle)
    int FPDFTextObj_GetFontSize(Handle, float*)
    int FPDFTextObj_GetTextRenderMode(Handle)
    int FPDFTextObj_SetFontSize(Handle, float)
    int FPDFTextObj_SetTextRenderMode(Handle, int)
    int FPDFText_CountChars(Handle)
    int FPDFText_GetCharBox(Handle, int, double*, double*, double*, double*)
    int FPDFText_GetCharOrigin(Handle, int, double*, double*)
    int FPDFText_GetLooseCharBox(Handle, int, Bounds*)
    int FPDFText_GetMatrix(Handle, int, Matrix*)
    Handle FPDFText_GetTextObject(Handle, int)
    int FPDFText_GetUnicode(Handle, int)
    int FPDFText_HasUnicodeMapError(Handle, int)
    int FPDFText_IsGenerated(Handle, int)
    int FPDFText_IsHyphen(Handle, int)
    int FPDF_StructElement_CountChildren(Handle)
    Handle FPDF_StructElement_GetChildAtIndex(Handle, int)
    int FPDF_StructElement_GetChildMarkedContentID(Handle, int)
    size_t FPDF_StructElement_GetType(Handle, char*, size_t)

cdef size_t address(object pointer) except? 0
cdef Matrix as_matrix(object numbers)
cdef Matrix compose(Matrix first, Matrix then) noexcept
cdef Rect mapped_box(double left, double bottom, double right, double top, Matrix view)
cdef int paint_color(Handle item, bint of_stroke) noexcept
