"""What the tests and the benchmarks share: their data, scoring against gold sets, servers and a crawler."""
