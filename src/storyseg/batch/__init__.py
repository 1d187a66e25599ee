"""The pipeline over an archive: many inputs, one result each, on all cores or on a cluster."""
