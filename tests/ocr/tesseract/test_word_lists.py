from pagebeam.ocr.tesseract.word_lists import lexicon


def test_the_word_lists_are_tesseracts_own():
    assert all(map(lexicon("eng"), ["a", "harbour", "Harbour", "HARBOUR", "London"]))
    assert not any(map(lexicon("eng"), ["", "harbouq", "harbourx", "Brücke", "港"]))
    assert lexicon("eng+deu+klingon")("Brücke")
