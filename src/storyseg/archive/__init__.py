"""Many inputs, one result each, on all cores or on a cluster."""
