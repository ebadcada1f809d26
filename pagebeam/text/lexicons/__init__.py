"""The data that `pagebeam.text.lexicon` reads. NOTICE gives its sources and licence."""
