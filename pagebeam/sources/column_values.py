"""The cells of a manifest or a Parquet container, as they go to the `documents` table."""

import json


def as_text(value: object) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
