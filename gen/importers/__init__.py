"""Turn a vendor's JSON into the events of our tables. docs/adding-a-pmu.md shows how."""
