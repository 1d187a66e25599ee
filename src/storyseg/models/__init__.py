"""Everything that `--model` can name. Inference only."""
