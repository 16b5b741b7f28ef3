"""How the benchmarks print a figure."""

import statistics


def report(name, value, target=None):
    print(f"  {name:<52} {value:<38} {f'target: {target}' if target else ''}".rstrip(), flush=True)


def percentiles(times):
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return f"median {cuts[49] * 1e3:.1f}, p99 {cuts[98] * 1e3:.1f} ms"
