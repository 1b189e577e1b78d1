"""The networks and data of the TPDN experiments."""
