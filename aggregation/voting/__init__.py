"""The steps from judgments to a result that the kinds share."""
