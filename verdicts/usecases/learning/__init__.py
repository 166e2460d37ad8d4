"""Learning from labels: audits, fitting, and adopting a model."""
