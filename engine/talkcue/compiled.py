"""Compiles hot loops to machine code, which runs without the GIL and is kept between runs."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(**options: object) -> Callable[[Function], Function]:
    return cast(Callable[[Function], Function], numba.njit(cache=True, nogil=True, **options))
