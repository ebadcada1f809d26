from pagebeam.text.markers import BULLET as BULLET
