"""What may be logged of an exception: types and stacks. Its text can quote a user's values."""

import traceback
from collections.abc import Iterator


def causes(error: BaseException | None) -> Iterator[dict[str, object]]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        stack = [
            f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        yield {"type": type(error).__qualname__, "stack": stack}
        error = error.__cause__ or error.__context__
