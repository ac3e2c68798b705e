"""Work on many hands at once: batches, charts, experiments, datasets and training."""
