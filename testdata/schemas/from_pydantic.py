"""Writes pydantic.json: schemas as Pydantic and the OpenAI client write them, with valid values."""

import datetime
import decimal
import enum
import ipaddress
import json
import pathlib
import uuid
from typing import Annotated, Any, Literal

import openai
import pydantic
from pydantic import Field
from pydantic.dataclasses import dataclass


class Unit(str, enum.Enum):
    CELSIUS = "celsius"
    FAHRENHEIT = "fahrenheit"
    KELVIN = "kelvin"


class Priority(enum.IntEnum):
    LOW = 1
    HIGH = 10


@dataclass
class Weather:
    """The weather in a city."""

    city: Annotated[
        str, Field(description="A name", examples=["Oslo"], min_length=1, max_length=40)
    ]
    unit: Annotated[Unit, Field(description="A reference with a sibling")]
    priority: Priority = Priority.LOW
    days: int | None = None
    alerts: bool = False


@dataclass
class Measures:
    age: Annotated[int, Field(ge=0, le=120)]
    share: Annotated[float, Field(gt=0, lt=1)]
    latitude: Annotated[float, Field(ge=-90.5, le=90.5)]
    step: Annotated[int, Field(multiple_of=5, gt=-20)]
    count: pydantic.PositiveInt
    anything: float
    amount: decimal.Decimal
    price: Annotated[decimal.Decimal, Field(max_digits=6, decimal_places=2)]


@dataclass
class Formats:
    id: uuid.UUID
    key: pydantic.UUID4
    day: datetime.date
    moment: datetime.datetime
    lasts: datetime.timedelta
    email: pydantic.EmailStr
    site: pydantic.HttpUrl
    address: ipaddress.IPv4Address
    address6: ipaddress.IPv6Address
    file: pathlib.Path
    blob: bytes
    phone: Annotated[str, Field(pattern=r"^\+?\d{1,3}[- ]\d{3,10}$")]
    slug: Annotated[str, Field(pattern=r"^[a-z][\w-]*$", max_length=64)]


@dataclass
class Cat:
    kind: Literal["cat"] = "cat"
    lives: int = 9


@dataclass
class Dog:
    kind: Literal["dog"]
    tricks: list[str]


@dataclass
class Unions:
    pet: Annotated[Cat | Dog, Field(discriminator="kind")]
    others: list[Cat | Dog | None]
    either: int | str | list[float]
    mixed: Literal["a", "ab", 1, True]


@dataclass
class Tree:
    label: str
    children: list["Tree"]
    spare: "Tree | None" = None


@dataclass
class Collections:
    point: tuple[int, str]
    few: Annotated[list[int], Field(min_length=1, max_length=3)]
    units: set[Unit]
    scores: dict[str, float]
    by_unit: dict[Unit, int]
    by_code: dict[Annotated[str, Field(pattern="^[A-Z]{2}$")], bool]
    free: dict[str, Any]


# By type, and whether strict mode can express it.
VALUES: dict[tuple[type, bool], str] = {
    (Weather, True): '{"city": "Tromsø \\"北\\" 😀", "unit": "kelvin", "days": -3}',
    (Measures, True): """{"age": 120, "share": 0.001, "latitude": -90.5, "step": -15, "count": 1,
        "anything": -1.5e-7, "amount": "-12.50", "price": "1234.56"}""",
    (Formats, True): """{"id": "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
        "key": "f47ac10b-58cc-4372-a567-0e02b2c3d479", "day": "2024-02-29",
        "moment": "1999-12-31T23:59:59.5+01:00", "lasts": "P3DT4H", "email": "a.b+c@example.org",
        "site": "https://example.org/a?b=c#d", "address": "192.0.2.255", "address6": "2001:db8::1",
        "file": "a/b.txt", "blob": "raw", "phone": "+47 5551234", "slug": "a-b_1"}""",
    (
        Unions,
        True,
    ): """{"pet": {"kind": "cat"}, "others": [null, {"kind": "dog", "tricks": ["sit"]}],
        "either": [0.5], "mixed": "ab"}""",
    (Tree, True): '{"label": "a\\n", "children": [{"label": "", "children": []}]}',
    (Collections, False): """{"point": [1, "x"], "few": [1, 2, 3], "units": ["kelvin"],
        "scores": {"a b": 1.5}, "by_unit": {"kelvin": 1}, "by_code": {"NO": true},
        "free": {"a": [{}, null]}}""",
}


def main() -> None:
    cases = {}
    for (model, strict), text in VALUES.items():
        adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(model)
        value = adapter.dump_python(adapter.validate_json(text), mode="json")
        cases[model.__name__] = {"schema": adapter.json_schema(), "value": value}
        if strict:
            schema = openai.lib._pydantic.to_strict_json_schema(adapter)
            cases[model.__name__ + ", strict"] = {"schema": schema, "value": value}
    lines = (f"{json.dumps(name)}: {json.dumps(case)}" for name, case in cases.items())
    pathlib.Path(__file__).with_name("pydantic.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n"
    )


if __name__ == "__main__":
    main()
