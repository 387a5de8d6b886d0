"""The Train page: the network, its answers and its curves."""
