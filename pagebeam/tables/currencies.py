"""The ways in which tables name a currency."""

from pagebeam.text.markers import word_set

# ISO 4217 codes, without those that are more often words or other abbreviations, such as ALL and TOP.
CURRENCY_CODES = word_set(
    """AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR ISK JOD JPY KES KRW
    KWD KZT LKR MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"""
)

# A pattern for a code, a sign with or without its country's letters, or an abbreviation.
CURRENCY = "|".join(
    [*sorted(CURRENCY_CODES), r"(?:US|AU|CA|HK|NZ|NT|MX|[ACRS])?\$|[€£¥₹₩₽₪₺₫₴₦₱฿￥円元]|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?"]
)
