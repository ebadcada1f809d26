from pagebeam.ocr.tesseract.adapter import language_files
from pagebeam.ocr.tesseract.word_lists import is_word


def test_the_word_lists_are_tesseracts_own():
    english, both = language_files("eng"), language_files("eng+deu")
    assert all(is_word(word, english) for word in ["a", "harbour", "Harbour", "HARBOUR", "London"])
    assert not any(is_word(word, english) for word in ["", "harbouq", "harbourx", "Brücke", "港"])
    assert is_word("Brücke", both)
