"""Learning from labelled cases. Predicting is plain Python: only fitting and bounds load numpy and scipy."""
