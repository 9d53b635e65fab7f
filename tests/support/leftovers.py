"""Compares what calls leave on the dead stack and in the registers."""

ERRORS = range(-16, 0)


def leftovers(driver, calls):
    """Return each function and place in which two calls with the same outcome differ. One process
    makes all the calls, so addresses agree. There is no allowance."""
    # The first call of a process may ask what the CPU has, and bind functions of the C library.
    results = driver.run([calls[0], *calls], stack=True)[1:]
    first, found = {}, set()
    for call, result in zip(calls, results, strict=True):
        outcome = result.status if result.status in ERRORS else 0
        other = first.setdefault((call.function, outcome), result)
        for place in ("stack", "registers"):
            if getattr(result, place) != getattr(other, place):
                found.add((call.function, place))
    return found
